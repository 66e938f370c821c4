// @ts-check
// The dialog, and the forms in it that show what they would do before they do it.

import { askFor, clearProblems, hideToast, make, namesSomeone, showProblem, toastRefusal } from "./messages.js";
import { byId, morph } from "./morph.js";
import { get, post, settled, timeout } from "./requests.js";

export const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

const FIELD = "form :is(input:not([type=hidden], [type=checkbox]), select, textarea)";

/** The address of what it shows, or is about to. */
let address = "";

/** @type {string[]} The keys that were pressed for it while it was on its way. */
let typedAhead = [];

/**
 * @param {string} url
 * @param {string} [wanted] the name of the field to start in
 */
export async function openDialog(url, wanted) {
  const shownBefore = address;
  address = url;
  typedAhead = [];
  dialog.dataset.opening = "";
  const answer = await get(url, { signal: timeout() });
  if (address !== url) return;
  delete dialog.dataset.opening;
  if (!answer.ok) {
    address = shownBefore;
    return toastRefusal(answer);
  }
  hideToast();
  dialog.replaceChildren();
  morph(dialog, answer.html);
  showModal(dialog);
  const fields = /** @type {HTMLInputElement[]} */ ([...dialog.querySelectorAll(FIELD)]).filter((field) => !field.closest(".more"));
  const usual = fields.find((field) => "first" in field.dataset || isUnanswered(field)) ?? fields[0];
  const first = fields.find(({ name }) => name === wanted) ?? usual;
  first?.focus();
  if (first?.matches(":read-write") && !first.value) catchUp(first);
  previewAgain();
}

/** @param {HTMLInputElement} field It gets what was typed ahead, as far as any Tab or Enter. */
function catchUp(field) {
  let text = "";
  for (const key of typedAhead) {
    if (key === "Tab" || key === "Enter") break;
    text = key === "Backspace" ? text.slice(0, -1) : text + key;
  }
  if (!text) return;
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {KeyboardEvent} event What is typed for the dialog is no shortcut, nor for the box that had the focus. */
function holdBack(event) {
  const isTyping = /^(.|Backspace|Tab|Enter)$/.test(event.key) && !event.ctrlKey && !event.metaKey;
  if (!isTyping || !dialog.matches("[data-opening]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  typedAhead.push(event.key);
}

addEventListener("keydown", holdBack, { capture: true });

/** @param {HTMLInputElement} field */
function isUnanswered({ form, name }) {
  return form && !new FormData(form).get(name);
}

/** A command's form is left alone, since it remembers what it was filled with. */
export const refreshDialog = settled(async (isLatest) => {
  const url = address;
  const isCurrent = () => isLatest() && dialog.open && address === url && !dialog.matches("[data-opening], :has(#command)");
  const answer = isCurrent() && (await get(url));
  if (answer.ok && isCurrent()) morph(dialog, answer.html);
}, 0);

/** @param {HTMLDialogElement} modal */
export function showModal(modal) {
  if (!modal.open) modal.showModal();
}

const previewed = () => /** @type {HTMLFormElement | null} */ (dialog.querySelector("[data-previews]"));

export function previewAgain() {
  const forecast = dialog.open && dialog.querySelector("form[data-odds]");
  if (forecast instanceof HTMLFormElement) showOdds(forecast);
  const form = dialog.open ? previewed() : null;
  if (!form) return;
  allow(form, false);
  preview(form);
}

/**
 * Never `disabled`, which would swallow a press. The server refuses one whose preview is out of date.
 * @param {HTMLFormElement} form
 * @param {boolean} allowed
 */
function allow(form, allowed) {
  /** @type {HTMLButtonElement} */ (form.querySelector("footer button.primary")).ariaDisabled = allowed ? null : "true";
  form.querySelector("output")?.classList.toggle("stale", !allowed);
}

/** @type {Element | undefined} Why there was no preview. What was said of a press outlasts the next one. */
let objection;

const preview = settled(async (isLatest, /** @type {HTMLFormElement} */ form) => {
  const answer = await post(form.dataset.previews ?? "", new FormData(form));
  if (!isLatest() || !form.isConnected) return;
  const shown = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  const height = shown.offsetHeight;
  morph(shown, answer.html ?? "");
  // It lies over the foot of a tall form, where the GM may be typing.
  if (shown.offsetHeight > height) form.querySelector(".field > input:focus")?.scrollIntoView({ block: "nearest" });
  allow(form, answer.ok);
  if (!answer.ok || objection?.isConnected) clearProblems(form);
  // An untouched form is not at fault, so it is only told what it still needs.
  if (!answer.ok) objection = showProblem(form, answer, { focus: false, gently: !("touched" in form.dataset) });
}, 150);

const showOdds = settled(async (isLatest, /** @type {HTMLFormElement} */ form) => {
  const answer = await post("do/odds", new FormData(form));
  if (!isLatest() || !form.isConnected) return;
  const shown = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  const isHalfTyped = !answer.ok && namesSomeone(document.activeElement);
  if (answer.ok || answer.lacking || isHalfTyped) morph(shown, answer.html ?? "");
  else shown.replaceChildren(make("p", { className: "quiet", textContent: answer.message }));
  if (answer.lacking && !isHalfTyped) askFor(form, answer.lacking);
}, 150);

/** What a command's form offers depends on these. It is fetched again for another, and keeps what was typed. */
const SHAPING = ["system", "wearer", "preset"];

const reshape = settled(async (isLatest, /** @type {HTMLFormElement} */ form) => {
  const [path, query] = address.split("?");
  const given = new URLSearchParams(query);
  const now = new FormData(form);
  for (const name of SHAPING) if (now.has(name)) given.set(name, `${now.get(name)}`);
  // A field that was behind More stays there, under the pointer.
  for (const name of SHAPING) if (form.querySelector(`.more [name=${name}]`)) given.append("tucked", name);
  const answer = await get(`${path}?${given}`);
  if (!isLatest() || !form.isConnected || !answer.ok) return;
  morph(dialog, answer.html);
  previewAgain();
}, 0);

dialog.addEventListener("input", ({ target }) => {
  if (target instanceof Element) target.closest(".more")?.setAttribute("open", ""); // a hint may have filled it in
  previewAgain();
});

dialog.addEventListener("change", ({ target }) => {
  const control = /** @type {HTMLInputElement} */ (target);
  if (control.form?.getAttribute("id") !== "command") return;
  if (SHAPING.includes(control.name)) reshape(control.form);
  else if (namesSomeone(control) && "odds" in control.form.dataset) showOdds(control.form);
});

/** @type {EventTarget | null} A drag that ends outside the dialog is not a click outside it. */
let pressedOn = null;
addEventListener("pointerdown", ({ target }) => {
  pressedOn = target;
});

addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const { dialog: url, field, close } = target.closest("button")?.dataset ?? {};
  const outside = target === pressedOn && target.matches("#dialog, #palette");
  if (outside || close !== undefined) target.closest("dialog")?.close();
  if (url) openDialog(url, field);
});
