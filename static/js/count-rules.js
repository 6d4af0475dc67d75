// Adds, removes and names the blueprint's count rules, which are a Django formset.
"use strict";

const ruleList = document.getElementById("count-rules");

function nameRule(rule) {
  const parts = [...rule.querySelectorAll(".picker fieldset")].flatMap((group) => {
    const values = [...group.querySelectorAll(":checked")].map((box) => JSON.parse(box.value)[1]);
    return values.length ? `${group.querySelector("legend").textContent} is ${values.join(" or ")}` : [];
  });
  rule.querySelector("summary").textContent = parts.join(", and ") || "Choose the items";
}

function addRule() {
  const total = document.querySelector("[name=counts-TOTAL_FORMS]");
  const blank = document.getElementById("blank-rule").innerHTML;
  ruleList.insertAdjacentHTML("beforeend", blank.replaceAll("-__prefix__-", `-${total.value++}-`));
  return ruleList.lastElementChild;
}

function addRuleForEachValue(group) {
  const boxes = (rule) => rule.querySelectorAll(".picker fieldset")[group].querySelectorAll("input");
  const added = [...boxes(document.getElementById("blank-rule").content)].map((_, index) => {
    const rule = addRule();
    boxes(rule)[index].checked = true;
    nameRule(rule);
    return rule;
  });
  added[0].querySelector("[type=number]").focus();
}

if (ruleList) {
  for (const rule of ruleList.children) nameRule(rule);
  ruleList.addEventListener("change", ({ target }) => nameRule(target.closest(".rule")));
  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-remove-rule]")) {
      // The server takes a rule with no fields for a blank one, so nothing is renumbered.
      target.closest(".rule").remove();
      document.querySelector("[data-add-rule]").focus();
    } else if (target.dataset.each) {
      addRuleForEachValue(Number(target.dataset.each));
    } else if (target.matches("[data-add-rule]")) {
      const picker = addRule().querySelector(".picker");
      picker.open = true;
      picker.querySelector("input").focus();
    }
  });
}
