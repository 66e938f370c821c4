// @ts-check
// What the page says: a refusal beside its field, or a toast in a corner.

/** @typedef {{name: string, stat: string, stocks?: string[], is_new?: boolean}} Question */

/**
 * @typedef {object} Refusal
 * @property {string} message
 * @property {string} [field]
 * @property {string} [wanted] the dice to add, when too few were typed
 * @property {Question} [lacking] a stat that the command turns out to need
 * @property {{label: string, command?: string, values: string}[]} [buttons] what to try next
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export function make(tag, properties) {
  const element = document.createElement(tag);
  Object.assign(element, /** @type {object} */ (properties));
  return element;
}

/** @param {string[]} lines */
export const paragraphs = (lines) => lines.map((textContent) => make("p", { textContent }));

/** @param {string} textContent */
export function problemNote(textContent) {
  const note = make("p", { className: "problem", textContent });
  note.setAttribute("role", "alert"); // old phones have no `role` property
  return note;
}

// Beside a field

/** @param {ParentNode} within */
export function clearProblems(within) {
  for (const old of within.querySelectorAll(".problem")) old.remove();
  for (const control of within.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

/**
 * @param {HTMLFormElement} form
 * @param {Refusal} refusal
 */
export function showProblem(form, refusal, { focus = true, gently = false } = {}) {
  const control = refusal.lacking ? askFor(form, refusal.lacking) : controlAtFault(form, refusal.field ?? "");
  const note = problemNote(refusal.message);
  note.classList.toggle("gentle", gently);
  note.dataset.added = "";
  note.append(...hintButtons(refusal, form));
  const beside = control?.closest(".pair, .stats, .chips, .lacking") ?? control?.closest(".field, .setting, footer") ?? form.querySelector("footer");
  if (!beside) form.append(note);
  else if (beside.matches("footer, .lacking")) beside.prepend(note);
  else beside.after(note);
  if (!gently) control?.setAttribute("aria-invalid", "true");
  if (!gently) note.closest("details")?.setAttribute("open", "");
  if (focus) control?.focus({ preventScroll: true });
  if (focus) note.scrollIntoView({ block: "nearest" });
  return note;
}

/**
 * Of several for one argument, the last that has text in it.
 * @param {HTMLFormElement} form
 * @param {string} field
 */
function controlAtFault(form, field) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]:not([type=hidden], :disabled)")]);
  const named = controls.filter(({ name }) => name === field || name.replace(",", "").split(":").includes(field)).reverse();
  return named.find(({ type, value }) => type === "text" && value) ?? named[0];
}

/**
 * Each sends a "hint" event. One offers to roll the dice that were not typed.
 * @param {Refusal} refusal
 * @param {HTMLFormElement} [form]
 */
function hintButtons({ buttons = [], wanted, field = "" }, form) {
  const typed = wanted && form?.elements.namedItem(field);
  const hints = [...buttons];
  if (typed instanceof HTMLInputElement) {
    hints.push({ label: "Roll the rest", values: `${new URLSearchParams({ [field]: `${typed.value} ...`.trim() })}` });
  }
  return hints.map(({ label, command, values }) => {
    const onclick = () => dispatchEvent(new CustomEvent("hint", { detail: { command, values, form } }));
    return make("button", { type: "button", className: "small hint", textContent: label, onclick });
  });
}

// Asking what someone new is, or for a missing stat. The answer goes in with the command.

const OBSERVERS = '[name=observer], [name="observers,"], [name="listeners,"], [data-finds=observers]';

/** @param {Element | null} control */
export const namesSomeone = (control) => Boolean(control?.matches(`${OBSERVERS}, [name=wearer], [name=observers]`));

/**
 * @param {HTMLFormElement} form
 * @param {Question} question
 */
export function askFor(form, { name, stat, stocks = [], is_new }) {
  const field = `${is_new ? "new" : "give"}:${stat}:${name}`;
  const asked = form.elements.namedItem(field);
  if (asked instanceof HTMLInputElement) return asked;
  const placeholder = stocks.length ? "A number, or one of these" : "A number";
  const input = make("input", stat ? { name: field, placeholder, autocomplete: "off" } : { name: field, type: "checkbox", value: "new" });
  const label = make("label", { className: stat ? "field" : "chip" });
  if (stat) label.append(make("span", { textContent: `${name}'s ${stat.replaceAll("-", " ")}` }), input);
  else label.append(input, make("span", { textContent: `${name} is someone new` }));
  const choices = make("div", { className: "chips" });
  choices.append(...stocks.map((stock) => stockButton(stock, input)));
  const question = make("div", { className: "lacking" });
  question.dataset.added = "";
  question.append(label, choices);
  const whereNamed = is_new && form.querySelector(OBSERVERS)?.closest("fieldset, .fields > .field"); // they follow the wearer
  if (whereNamed) whereNamed.after(question);
  else form.insertBefore(question, form.querySelector(":scope > footer"));
  return input;
}

/**
 * @param {string} stock
 * @param {HTMLInputElement} input
 */
function stockButton(stock, input) {
  function onclick() {
    input.value = stock;
    input.focus();
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  }
  return make("button", { type: "button", className: "small", textContent: stock.replaceAll("-", " "), onclick });
}

/** @param {ParentNode} form */
export function stopAsking(form) {
  for (const question of form.querySelectorAll(".lacking")) question.remove();
}

addEventListener("reset", ({ target }) => stopAsking(/** @type {HTMLFormElement} */ (target)));

// Nobody who has been taken out of the form may be given a stat by it.
addEventListener("input", ({ target }) => {
  const control = /** @type {HTMLInputElement} */ (target);
  if (control.form && namesSomeone(control) && !control.checked) stopAsking(control.form);
});

// In a corner

const corner = document.getElementById("toast");
let timer = 0;

/** @param {string[]} lines */
export function toast(lines, tone = "", milliseconds = 1500 + 2000 * lines.length) {
  if (!corner) return;
  corner.replaceChildren(...paragraphs(lines));
  corner.className = tone;
  corner.popover = "manual"; // so that it shows above a dialog
  corner.togglePopover(false);
  corner.togglePopover(true);
  clearTimeout(timer);
  timer = setTimeout(hideToast, milliseconds);
}

/**
 * For a refusal whose form has no room for it.
 * @param {Refusal} refusal
 * @param {HTMLFormElement} [form]
 */
export function toastRefusal(refusal, form) {
  toast(refusal.message.split("\n"), "refused", 12_000);
  corner?.append(...hintButtons(refusal, form));
}

export function hideToast() {
  if (corner?.popover) corner.togglePopover(false);
}
