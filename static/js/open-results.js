// A student's link holds their code after the #. This sends it, and takes it out of the history.
"use strict";

function openResults() {
  const code = location.hash.slice(1);
  if (!code || code === "content") return;
  history.replaceState(null, "", location.pathname);
  const input = document.getElementById("id_code");
  input.value = code;
  input.form.submit();
}

addEventListener("hashchange", openResults);
openResults();
