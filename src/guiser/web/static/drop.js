// Files dropped anywhere on the screen, or chosen on the cast page, open a preview of their import.

import { clearProblems, post, showProblem } from "./forms.js";

const form = document.getElementById("import");

async function preview(files) {
  if (files) form.elements.files.files = files;
  if (!form.elements.files.files.length) return;
  const shown = form.querySelector("output");
  const button = form.querySelector("button.primary");
  clearProblems(form);
  shown.replaceChildren(document.createElement("progress"));
  button.disabled = true;
  form.closest("dialog").showModal();
  const answer = await post("do/preview_import", new FormData(form));
  shown.innerHTML = answer.html ?? "";
  button.disabled = !answer.ok;
  if (!answer.ok) showProblem(form, { message: answer.message }, { focus: false });
}

if (form) {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length || event.target.matches("[type=file]")) return;
    event.preventDefault();
    preview(event.dataTransfer.files);
  });
  form.addEventListener("change", ({ target }) => target.matches("[name=files], [name='pick,']") && preview());
  form.closest("dialog").addEventListener("close", () => (form.reset(), form.querySelector("output").replaceChildren()));
  addEventListener("click", ({ target }) => {
    if (target.matches("[data-import]")) form.elements.files.click();
    if (!target.dataset.tick) return;
    const all = target.dataset.tick === "all";
    for (const box of form.querySelectorAll(all ? ".arrival:not(.missed) input" : ".arrival input")) box.checked = all;
  });
}
