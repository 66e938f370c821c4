// @ts-check
// The scene in hand. Every change to its form is sent, kept, and answered with the form afresh.

import { beforeUndo, noteEdit, send } from "./forms.js";
import { toastRefusal } from "./messages.js";
import { controlsIn, isEdited, markSaved, morph, morphRegions, parse, stateOf } from "./morph.js";
import { busy, post, settled, timeout } from "./requests.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("#table #scene")); // the planner has a scene too

/** These belong to one roll, and are not kept with the scene. */
const FOR_ONE_ROLL = "[name$=':dice'], [name$=':total'], [name=offer], [name=note], [name=open]";
const TEXT_BOX = "input:not([type=checkbox])";
/** It adds someone to one side. Its first input is for their name. */
const BOX = ".adding";

const header = () => form?.querySelector("header");

/** The party and the people here, as a query string. */
export const inTheScene = () => header()?.dataset.hand ?? "";

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let isUnsent = false; // an edit

/**
 * Each request is built from the answer to the one before, or it would put back what that one changed.
 * @param {() => Promise<unknown>} work
 */
function inTurn(work) {
  queue = busy(queue.then(work).catch(reportError));
  return queue;
}

/** Call what this gives once the form is saved, to say which controls were. Any edited in the meantime stay edited. */
function noteWhatIsSent() {
  isUnsent = false;
  const sent = controlsIn(form).filter((control) => !control.closest(BOX)).map((control) => ({ control, state: stateOf(control) }));
  return (/** @type {(control: import("./morph.js").Control) => boolean} */ isSaved) => {
    for (const { control, state } of sent) {
      if (stateOf(control) !== state) control.dataset.chosen = "";
      else if (isSaved(control)) markSaved(control);
    }
  };
}

// The boxes that add someone

/** @typedef {{input: HTMLInputElement, value: string}[]} Taken */

/** @param {Element} box */
const hasName = (box) => Boolean(box.querySelector("input")?.value.trim());

/**
 * A box is emptied at once, so that the next name can be typed while this one is on its way.
 * @param {Element} box
 * @returns {Taken}
 */
function take(box) {
  const taken = [...box.querySelectorAll("input")].map((input) => ({ input, value: input.value }));
  if (box.contains(document.activeElement)) taken[0].input.focus(); // the rest of the box is about to go
  for (const { input } of taken) input.value = input.defaultValue;
  return taken;
}

/** @param {Element | null} [pressed] */
const takeNames = (pressed = null) => [...form.querySelectorAll(BOX)].filter((box) => hasName(box) || box.contains(pressed)).flatMap(take);

/** @param {Taken} taken */
function giveBack(taken) {
  for (const { input, value } of taken) if (input.value === input.defaultValue) input.value = value;
}

/**
 * @param {"arrange" | "roll"} name
 * @param {string} pressed the value of a button, which may have gone by now
 * @param {Taken} taken
 */
function bodyWith(name, pressed, taken) {
  const body = new FormData(form);
  body.set(name, pressed);
  for (const { input, value } of taken) body.set(`adding-${input.name}`, value);
  return body;
}

/** All that the server needs to draw the scene, since it keeps the rest. */
function whatIsNotKept() {
  const body = new FormData();
  for (const box of form.querySelectorAll(BOX)) for (const { name, value } of box.querySelectorAll("input")) body.set(name, value);
  return body;
}

async function showOffers() {
  const answer = await post("scene/offers", whatIsNotKept(), { signal: timeout() });
  if (answer.ok) morphRegions(parse(answer.html));
}

const showOffersSoon = settled((isLatest) => inTurn(async () => isLatest() && showOffers()), 60);

// Arranging

/** @param {Taken} taken */
async function arrange(pressed = "", taken = []) {
  const saved = noteWhatIsSent();
  const answer = await post("scene/arrange", bodyWith("arrange", pressed, taken), { signal: timeout() });
  if (!answer.ok) {
    giveBack(taken);
    return toastRefusal(answer);
  }
  // Half a word must not be tidied away under the GM's fingers.
  saved((control) => !control.matches(FOR_ONE_ROLL) && !(control === document.activeElement && control.matches(TEXT_BOX)));
  morph(form, answer.html);
}

/** @param {Taken} taken */
function arrangeNow(taken, pressed = "") {
  noteEdit(form);
  inTurn(() => arrange(pressed, taken));
}

const sendSoon = settled(() => inTurn(async () => isUnsent && arrange()));

function arrangeSoon() {
  isUnsent = true;
  sendSoon();
}

async function load() {
  const answer = await post("scene/show", whatIsNotKept(), { signal: timeout() });
  if (answer.ok) morph(form, answer.html);
}

/** @param {string} [mark] of the scene as the server has it now */
export const refreshScene = (mark) => form && inTurn(async () => (mark && mark === header()?.dataset.mark) || load());

/** @param {Promise<unknown>} drawn A command's result, which must not be kept waiting for the scene's odds. */
export const refreshSceneAfter = (drawn) => form && inTurn(() => drawn.then(load));

// Rolling

let isRolling = false;

/**
 * @param {string} pressed such as "meet", or "lie" and the keys of the two who take part
 * @param {Taken} taken
 */
async function roll(pressed, taken) {
  const saved = noteWhatIsSent();
  const before = header()?.dataset.mark;
  const [, ...keys] = pressed.split(" ");
  const isAnothersDice = (/** @type {{name: string}} */ { name }) => keys.length > 0 && name.includes(":") && !keys.includes(name.split(":")[0]);

  /** @param {{ok: boolean, lost?: boolean, number?: number}} answer */
  async function onAnswer({ ok, lost, number }) {
    if (lost) return giveBack(taken);
    saved((control) => !control.matches(FOR_ONE_ROLL) || (Boolean(number) && !isAnothersDice(control)));
    await load();
    if (!ok && header()?.dataset.mark === before) giveBack(taken);
  }

  // News of a roll whose answer was lost changes the form, and the same press must still not count twice.
  await send(form, bodyWith("roll", pressed, taken), { meaning: pressed, onAnswer });
}

/** @param {string} pressed */
async function rollOnce(pressed) {
  if (isRolling) return;
  isRolling = true;
  const taken = takeNames();
  const rolled = inTurn(() => roll(pressed, taken));
  beforeUndo(rolled);
  await rolled;
  isRolling = false;
}

// What the GM does

const goToWhoIsHere = () => /** @type {HTMLElement} */ (form.elements.namedItem("here:name")).focus();

/** @param {SubmitEvent} event */
function press(event) {
  event.preventDefault();
  event.stopPropagation();
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  if (button?.name !== "arrange") return rollOnce(button?.value ?? "meet");
  const { value } = button;
  arrangeNow(takeNames(button), value);
  // The button is about to go, and would take the focus with it.
  return (value === "clear" || document.activeElement === button) && goToWhoIsHere();
}

/**
 * Enter meets. After a face it first asks who is here, and with Shift it only adds the name. Escape drops the name.
 * @param {KeyboardEvent} event
 */
function answerKey(event) {
  const { target } = event;
  if (event.isComposing || !(target instanceof HTMLElement)) return;
  const box = target.closest(BOX);
  if (event.key === "Escape" && box) {
    take(box);
    showOffersSoon();
  }
  if (event.key !== "Enter" || !target.matches("input, select")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat) return;
  const sheet = /** @type {HTMLElement | null} */ (target.closest("[popover]"));
  if (sheet) sheet.hidePopover();
  else if (event.shiftKey) arrangeNow(takeNames());
  else if (target.matches("#adding-party *, .face input")) goToWhoIsHere();
  else rollOnce("meet");
}

/** @param {Event} event */
function edit({ target }) {
  const control = /** @type {Element} */ (target);
  if (control.closest(BOX)) showOffersSoon();
  else if (!control.matches(FOR_ONE_ROLL)) arrangeSoon();
}

/** @param {FocusEvent} event */
function leave({ target, relatedTarget }) {
  if (!(target instanceof Element) || target === document.activeElement) return; // it is the window that was left
  const box = target.closest(BOX);
  const next = relatedTarget instanceof Element ? relatedTarget : null;
  const willTakeIt = next?.matches("#scene button:not([type=button])");
  if (box && hasName(box) && !box.contains(next) && !willTakeIt) arrangeNow(take(box));
  if (!box && target instanceof HTMLInputElement && isEdited(target) && !target.matches(FOR_ONE_ROLL)) arrangeSoon();
}

if (form) {
  form.addEventListener("submit", press);
  form.addEventListener("keydown", answerKey);
  form.addEventListener("input", edit);
  form.addEventListener("focusout", leave);
  // A face is typed over, and a press on what a box offers leaves the caret in the box.
  form.addEventListener("focusin", ({ target }) => target instanceof HTMLInputElement && target.matches(".face input") && target.select());
  form.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest(".offers :is(button, summary)")) event.preventDefault();
  });
}
