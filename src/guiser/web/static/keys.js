// The keyboard. A control with data-key answers to that key.

import { meantAfresh } from "./forms.js";

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

addEventListener("keydown", (event) => {
  const { target, key } = event;
  const chord = event.ctrlKey || event.metaKey;
  if (key === "Escape") return target.closest("dialog") || target.blur?.();
  if (key === "Enter" && target.matches(".filter")) return pickFirst(event);
  if (key === "Enter" && target.form && (chord || target.matches("select"))) return (event.preventDefault(), target.form.requestSubmit());
  if (target.matches(TYPING) && !(chord && target.matches("select"))) return;
  if (event.altKey || event.repeat) return;
  if (chord) return key.toLowerCase() === "z" && press(event, event.shiftKey ? "redo" : "undo");
  if (document.querySelector("dialog[open]")) return;
  if (key in STEPS && target.matches(".cell")) return move(event, ...STEPS[key]);
  if (key === "b") return document.querySelector(".cell")?.focus();
  press(event, key);
});

function press(event, key) {
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches(TYPING)) return control.focus();
  meantAfresh(); // a key is never pressed twice by accident
  control.click();
  if (control.name === "tab") document.querySelector(`#${control.value} :is(select, textarea)`)?.focus();
}

function move(event, down, across) {
  event.preventDefault();
  const cell = event.target.closest("td");
  const { rows } = cell.closest("table");
  for (let step = 1; step < 3; step++) {
    const next = rows[cell.parentElement.rowIndex + down * step]?.cells[cell.cellIndex + across * step];
    if (next?.querySelector(".cell")) return next.querySelector(".cell").focus();
  }
}

/** Enter in an observer search ticks the first match, ready for the next name. */
function pickFirst(event) {
  const box = event.target;
  if (!box.value) return;
  event.preventDefault();
  const first = box.closest(".picker").querySelector("label:not(.missed) > [type=checkbox]");
  if (first && !first.checked) first.click();
  box.value = "";
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
