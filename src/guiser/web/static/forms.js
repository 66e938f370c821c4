// @ts-check
// Filling in and sending forms. The page never reloads, so whatever was typed is still there when something is refused.

import "./clicks.js";
import { clearProblems, showProblem, toastRefusal } from "./messages.js";
import { controlsIn, isTick, setState, stateOf } from "./morph.js";
import { busy, postCommand } from "./requests.js";

/** @typedef {(answer: any, form: HTMLFormElement, sent: FormData) => unknown} OnDone */

/** Each request from when it is sent until its result is on show. The same again meanwhile is a slip. */
const underWay = new Set();
/** A request that got no answer keeps its id, so that trying again cannot roll twice. */
const unanswered = new Map();
/** @type {Promise<unknown>} */
let allShown = Promise.resolve();

/** @type {OnDone} */
let onDone = () => undefined;

/**
 * A form with `data-each-press`, such as Undo, counts every press. Each waits for the result of the one before.
 * @param {OnDone} show
 */
export function sendForms(show) {
  onDone = show;
  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const go = async () => send(form, new FormData(form, event.submitter));
    beforeUndo(form.matches("[data-each-press]") ? allShown.then(go) : go());
  });
}

/**
 * Undo names the entry that the page shows, so it waits for a command that is on its way. So does any such form.
 * @param {Promise<unknown>} shown done once the page shows that command's result
 */
export function beforeUndo(shown) {
  allShown = busy(allShown.then(() => shown).catch(reportError));
}

/**
 * @param {HTMLFormElement} form It hears a "sending" event first, which can be cancelled.
 * @param {FormData} body
 * @param {object} [options]
 * @param {unknown} [options.meaning] What makes two requests the same. By default it is all that they hold.
 * @param {(answer: any) => unknown} [options.onAnswer] It runs after the showing of a result, but before that of a refusal.
 */
export async function send(form, body, { meaning = [...body], onAnswer = () => {} } = {}) {
  const action = form.getAttribute("action");
  const request = JSON.stringify([action, meaning]);
  if (!action || underWay.has(request)) return;
  if (!form.dispatchEvent(new Event("sending", { bubbles: true, cancelable: true }))) return;
  const id = unanswered.get(request) ?? newId();
  const held = new Map(controlsIn(form).map((control) => [control, stateOf(control)]));
  underWay.add(request);
  form.ariaBusy = "true";
  const answer = await postCommand(action, body, { headers: { "Idempotency-Key": id } });
  form.ariaBusy = null;
  unanswered.delete(request);
  if (answer.lost) unanswered.set(request, id);
  clearProblems(answer.ok ? document : form);
  if (answer.ok && form.matches("[data-clear]")) clear(form, held);
  try {
    if (answer.ok) await onDone(answer, form, body);
    await onAnswer(answer);
    if (answer.ok) return;
    if (hasRoomForProblem(form)) showProblem(form, answer);
    else toastRefusal(answer, form);
  } finally {
    underWay.delete(request);
  }
}

/** @param {HTMLFormElement} form One in a dialog must have, since a toast's buttons cannot be pressed while that is open. */
const hasRoomForProblem = (form) => form.isConnected && form.matches("dialog[open] form, :has(input:not([type=hidden]), select, footer)");

/** Over plain HTTP a browser has no randomUUID. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Whatever was typed while the form was on its way stays, as the start of the next.
 * @param {HTMLFormElement} form
 * @param {Map<import("./morph.js").Control, string | boolean>} held what was in its controls when it was sent
 */
function clear(form, held) {
  const since = [...held].map(([control, sent]) => ({ control, sent, now: stateOf(control) })).filter(({ sent, now }) => sent !== now);
  form.reset();
  for (const { control, sent, now } of since) {
    const isAppended = control.type === "text" && !control.value && `${now}`.startsWith(`${sent}`);
    setState(control, isAppended ? `${now}`.slice(`${sent}`.length) : now);
  }
  delete form.dataset.touched;
  for (const select of form.querySelectorAll("select")) delete select.dataset.chosen;
}

/**
 * A choice of someone holds their id, and is labelled with their name.
 * @param {HTMLOptionElement | HTMLInputElement} choice
 */
function nameOf(choice) {
  const label = choice instanceof HTMLOptionElement ? choice : choice.nextSibling;
  return choice.dataset.name ?? label?.textContent?.trim() ?? "";
}

/** @type {Record<string, string>} */
const PLAIN_LETTERS = JSON.parse(document.body.dataset.plainLetters ?? "{}");

/** @param {string} text as it is searched: "soren" finds Søren. It is the twin of `searchable` in text.py. */
export function loosely(text) {
  const letters = [...text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{DI}]/gu, "")];
  const plain = letters.map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
  return plain.replace(/\s+/g, " ").trim();
}

/**
 * @param {HTMLFormElement} form
 * @param {string} values as a query string. Someone can be given by id or by name.
 */
export function fill(form, values) {
  for (const [name, value] of new URLSearchParams(values)) {
    const isMeant = (/** @type {HTMLOptionElement | HTMLInputElement} */ choice) => [choice.value, nameOf(choice)].includes(value);
    const controls = /** @type {NodeListOf<HTMLInputElement | HTMLSelectElement>} */ (form.querySelectorAll(`[name="${CSS.escape(name)}"]`));
    for (const control of controls) {
      if (control instanceof HTMLSelectElement) choose(control, [...control.options].find(isMeant)?.value ?? value);
      else if (isTick(control)) control.checked ||= isMeant(control);
      else control.value = value;
    }
  }
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
function choose(select, value) {
  if (select.value !== value) select.value = value;
  select.dataset.chosen = "";
}

/**
 * Once a form is being filled in, what its selects show is what is meant, even if nobody picked it.
 * @param {HTMLFormElement} form
 */
function holdChoices(form) {
  for (const select of form.querySelectorAll("select")) if (select.selectedIndex >= 0) choose(select, select.value);
}

/** @param {HTMLFormElement | null} form */
export function noteEdit(form) {
  unanswered.clear();
  if (!form) return;
  form.dataset.touched = "";
  if (!form.matches("#table #scene")) holdChoices(form); // the scene's are kept as they are made, and follow another device's
  clearProblems(form);
}

addEventListener("input", ({ target }) => noteEdit(/** @type {HTMLInputElement} */ (target).form), true);

// Enter that is held down sends a form once.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
});
