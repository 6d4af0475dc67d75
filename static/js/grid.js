// A keyboard grid for typing or pasting a small class. It is sent as tab-separated text.
"use strict";

const table = document.getElementById("grid");
const field = document.getElementById("id_grid");
const start = JSON.parse(document.getElementById("empty-grid").textContent);
const firstQuestion = start.identity.length;
const headings = [...start.identity, ...start.questions];
const inputs = [];

const parse = (text) => text.replace(/[\r\n]+$/, "").split(/\r?\n|\r/).map((line) => line.split("\t"));
const isKey = (row) => start.key && row === 0;

function addCell(row, column) {
  const input = document.createElement("input");
  input.autocomplete = "off";
  input.ariaLabel = `${isKey(row) ? "Key" : `Student ${row + !start.key}`}, ${headings[column]}`;
  input.className = column < firstQuestion ? "identity" : "answer";
  Object.assign(input.dataset, { row, column });
  if (isKey(row) && column < firstQuestion) {
    input.disabled = true;
    input.value = column === 0 ? "KEY" : "";
  }
  table.tBodies[0].rows[row].insertCell().append(input);
  inputs[row].push(input);
}

// An exam that exists already has its questions, so only a new one can grow sideways.
function grow(rows, columns) {
  while (start.key && headings.length < columns) headings.push(`Q${headings.length - firstQuestion + 1}`);
  const head = table.tHead.rows[0];
  while (head.cells.length < headings.length) {
    head.appendChild(document.createElement("th")).textContent = headings[head.cells.length - 1];
  }
  while (inputs.length < rows) {
    table.tBodies[0].insertRow().className = isKey(inputs.length) ? "key" : "";
    inputs.push([]);
  }
  inputs.forEach((cells, row) => {
    while (cells.length < headings.length) addCell(row, cells.length);
  });
}

function fill(values, top, left) {
  grow(top + values.length + 1, left + Math.max(...values.map((cells) => cells.length)));
  values.forEach((cells, row) => cells.forEach((value, column) => {
    const input = inputs[top + row][left + column];
    if (input && !input.disabled) input.value = value.trim();
  }));
}

function move(row, column) {
  if (column >= headings.length) [row, column] = [row + 1, 0];
  if (row >= inputs.length) grow(row + 1, 0);
  inputs[row]?.[column]?.focus();
  inputs[row]?.[column]?.select();
}

const place = ({ dataset }) => [Number(dataset.row), Number(dataset.column)];

table.addEventListener("keydown", (event) => {
  const input = event.target;
  const [row, column] = place(input);
  const answer = column >= firstQuestion;
  const next = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: (answer || input.selectionEnd === 0) && [row, column - 1],
    ArrowRight: (answer || input.selectionStart === input.value.length) && [row, column + 1],
    Backspace: !input.value && [row, column - 1],
    Enter: [row + 1, 0],
  }[event.key];
  if (!next) return;
  event.preventDefault();
  move(...next);
});

// One letter fills an answer, and a space skips it.
table.addEventListener("input", ({ target: input, inputType }) => {
  const [row, column] = place(input);
  if (column < firstQuestion || inputType !== "insertText") return;
  input.value = input.value.trim().toUpperCase();
  if (input.value.length <= 1) move(row, column + 1);
});

table.addEventListener("paste", (event) => {
  let values = parse(event.clipboardData.getData("text"));
  const [row, column] = place(event.target);
  // A run such as BDDCA on each line is one answer a letter.
  if (column >= firstQuestion && values.every((cells) => cells.length === 1)) {
    values = values.map(([text]) => [...text]);
  }
  if (values.length === 1 && values[0].length === 1) return;
  event.preventDefault();
  fill(values, row, column);
});

document.getElementById("question-count")?.addEventListener("change", ({ target }) => {
  if (target.checkValidity()) grow(0, firstQuestion + target.valueAsNumber);
});

function asText() {
  const rows = inputs.map((cells) => cells.map((input) => input.value.replaceAll('"', "'").trim()));
  const filled = rows.filter((cells, row) => cells.slice(isKey(row) ? firstQuestion : 0).some(Boolean));
  const used = start.key ? Math.max(...filled.map((cells) => cells.findLastIndex(Boolean) + 1)) : Infinity;
  return filled.length ? [headings, ...filled].map((cells) => cells.slice(0, used).join("\t")).join("\n") : "";
}

// Kept in the form's own field, so that an error or the Back button loses nothing.
for (const name of ["input", "paste"]) table.addEventListener(name, () => { field.value = asText(); });

grow(start.rows, 0);
addEventListener("pageshow", () => {
  const saved = parse(field.value).slice(1);
  if (saved.length) fill(saved, start.key && saved[0][0] !== "KEY" ? 1 : 0, 0);
});
