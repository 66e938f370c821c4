// @ts-check
// The keyboard. A control with data-key answers to that key.

import { focusBoard } from "./grid.js";

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";

/** @param {HTMLElement} control */
const isShown = (control) => control.checkVisibility?.({ visibilityProperty: true }) ?? control.offsetParent; // Safari before 17.4

/**
 * The card of what is chosen comes first, and a key that it lacks must not fall through to the latest result.
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function press(event, key) {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)]).filter(isShown);
  const control = all.find((control) => control.closest("#chosen")) ?? all[0];
  if (!control || (control.closest("#latest") && document.querySelector("#chosen:not([hidden])"))) return;
  event.preventDefault();
  // Of several, as with a Lie for each pair, the key only goes to the first.
  if (control.matches(`${TYPING}, #chosen`) || (all.length > 1 && control.closest("#scene"))) control.focus();
  else control.click();
}

/** @param {KeyboardEvent} event */
function answer(event) {
  const { key } = event;
  const target = /** @type {HTMLInputElement} */ (event.target);
  const chord = event.ctrlKey || event.metaKey;
  if (key === "Escape") return target.matches(TYPING) && !target.closest("dialog, [popover]") && target.blur();
  if (key === "Enter" && !event.repeat && target.form && (chord || target.matches("select"))) {
    event.preventDefault();
    return target.form.requestSubmit();
  }
  // An empty box has no typing to undo, and the scene's is where the focus rests.
  const isIdle = target.matches("select, #scene input:placeholder-shown");
  if (event.altKey || event.repeat || (target.matches(TYPING) && !(chord && isIdle))) return undefined;
  if (chord) return key.toLowerCase() === "z" && press(event, event.shiftKey ? "redo" : "undo");
  if (document.querySelector("dialog[open]")) return undefined;
  if (key === "b") return focusBoard();
  // In a form a digit is a slip, and never another page.
  return (/^\d$/.test(key) && target.closest("form")) || press(event, key);
}

addEventListener("keydown", answer);
