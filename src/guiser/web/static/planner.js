// @ts-check
// The planner: what each control does, and the odds beside the cards.

import { beforeUndo, newId } from "./forms.js";
import { refresh } from "./gm.js";
import { clearProblems, paragraphs, showProblem, stopAsking, toast } from "./messages.js";
import { byId, morph } from "./morph.js";
import * as cards from "./plan_cards.js";
import { ask, catchUp, change, edited, isSaved, keepMine, save, send, shown, takeSaved } from "./plan_edits.js";
import { fieldsOf, settled } from "./requests.js";
import { watchPlan } from "./stream.js";

const page = byId("planner");
const held = `plan:${page.dataset.campaign}`; // where the planner used to keep its one plan

// Editing

/** @type {{card: HTMLFormElement | null, did: string, key: string}} */
let sitting = { card: null, did: "", key: "" };

/**
 * Work on one card is one entry of the log, until the GM turns to another.
 * @param {HTMLFormElement} card
 */
function editedCard(card, did = "Changed") {
  if (card !== sitting.card) sitting = { card, did, key: newId() };
  cards.offerWhatApplies();
  edited({ did: `${sitting.did} ${cards.called(card)}`, sitting: sitting.key });
}

/**
 * Removing or moving a card is an entry by itself, so that one undo takes back just that.
 * @param {string} did
 * @param {() => void} rearrange
 */
async function rearranged(did, rearrange) {
  await save();
  rearrange();
  sitting.card = null;
  edited({ did, sitting: "" });
  return save();
}

page.addEventListener("input", (event) => {
  const control = /** @type {HTMLInputElement} */ (event.target);
  const card = control.form;
  if (!card?.matches(".card") || control.closest(".lacking")) return;
  if (control.dataset.finds) {
    const chosenFromList = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
    if (chosenFromList && cards.pick(control)) editedCard(card);
    return;
  }
  if (card !== sitting.card) save();
  if (control.matches(".disguise [name=system]")) cards.clearPrep(card);
  editedCard(card);
});

page.addEventListener("change", ({ target }) => {
  const control = /** @type {HTMLInputElement} */ (target);
  if (control.id === "plan-file") return load(control);
  if (control.name === "new_name") return rename(control);
  if (control.name === "fresh") return workOut();
  if (control.form && (cards.isSomeoneNew(control) || control.closest(".lacking"))) return introduce(control.form);
  if (control.form && control.dataset.finds && cards.pick(control)) editedCard(control.form);
  return control.matches(".disguise [name=system]") ? change("show") : save();
});

// The last edit may not be in the log yet. This runs before the press is sent.
byId("tools").addEventListener("submit", () => beforeUndo(save().then(refresh)));

page.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement && target.form && target.dataset.finds) cards.suggestMembers(target.form);
});

/**
 * A bare name is answered with a question, and this is called again when that has been answered.
 * @param {HTMLFormElement} card
 */
async function introduce(card) {
  const finder = /** @type {HTMLInputElement} */ (card.querySelector("[data-finds=observers]"));
  const typed = finder.value;
  if (!typed) return; // it is on its way already
  const answers = [...fieldsOf(card)].filter(([name]) => name.startsWith("new:"));
  const scene = ["scene", `${fieldsOf(card).get("key")}`];
  finder.value = "";
  const answer = await change("introduce", [scene, ["observers,", typed], ...answers]);
  sitting.card = null;
  if (answer.ok) {
    if (card.querySelector(".lacking:focus-within")) finder.focus();
    stopAsking(card);
    return tell(answer);
  }
  finder.value ||= typed;
  const hasMovedOn = document.activeElement !== finder && document.activeElement?.matches("input, select");
  showProblem(card, answer, { focus: Boolean(answer.lacking) && !hasMovedOn });
}

/** @param {HTMLInputElement} field */
async function rename(field) {
  const answer = await change("rename", [["new_name", field.value]]);
  if (!answer.ok) showProblem(/** @type {HTMLFormElement} */ (field.form), answer, { focus: false });
}

// Plans

/** @param {any} answer */
function tell(answer) {
  if (answer) toast(answer.ok ? [answer.summary, ...answer.notes] : [answer.message]);
}

/**
 * Go to the plan that an answer is about, with its news.
 * @param {any} answer
 */
function open(answer) {
  if (!answer.ok) return notice([answer.message]);
  sessionStorage.plannerNews = JSON.stringify({ summary: answer.summary, notes: answer.notes });
  location.assign(answer.plan ? `planner?plan=${answer.plan}` : "planner");
}

/** @param {string[]} lines */
function notice(lines) {
  byId("told").replaceChildren(...paragraphs(lines));
  byId("told").hidden = !lines.length;
}

/** @param {HTMLInputElement} chooser */
async function load(chooser) {
  const [file] = chooser.files ?? [];
  if (!file) return;
  await save();
  open(await send("load", [["file", file]]));
  chooser.value = "";
}

/** @returns {string[][]} */
function heldRows() {
  try {
    const rows = /** @type {string[][]} */ (JSON.parse(localStorage[held] ?? "[]"));
    return rows.some(([kind, fields]) => kind === "scene" && /=[^&]/.test(fields)) ? rows : [];
  } catch {
    return [];
  }
}

/** @type {Record<string, (button: HTMLButtonElement, card: HTMLFormElement) => unknown>} */
const ACTIONS = {
  add(button) {
    save();
    editedCard(cards.addCard(button.dataset.kind ?? ""), "Added");
    return save();
  },
  async remove(_, card) {
    const answer = await rearranged(`Removed ${cards.called(card)}`, () => {
      const beside = card.nextElementSibling ?? card.previousElementSibling;
      card.remove();
      beside?.querySelector("summary")?.focus({ preventScroll: true });
    });
    if (answer) toast([answer.summary, "Undo brings it back."]);
  },
  up: (button, card) => move(button, card, () => card.after(card.previousElementSibling ?? "")),
  down: (button, card) => move(button, card, () => card.before(card.nextElementSibling ?? "")),
  async advise({ value, dataset: { advice = "", revision = "" } }) {
    tell(await change("advise", Object.entries({ change: value, advice, revision })));
  },
  restart: async () => tell(await change("restart")),
  async new() {
    await save();
    open(await send("new"));
  },
  delete: async () => open(await change("delete")),
  "choose-file": () => byId("plan-file").click(),
  "keep-mine": keepMine,
  "take-saved": takeSaved,
  "not-now": () => byId("held").remove(),
  async "bring-in"() {
    await save();
    const answer = await send("bring-in", heldRows());
    if (answer.ok) localStorage.removeItem(held);
    open(answer);
  },
};

/**
 * Its neighbour is what moves, so that the button keeps the focus.
 * @param {HTMLButtonElement} button
 * @param {HTMLFormElement} card
 * @param {() => void} swap
 */
function move(button, card, swap) {
  return rearranged(`Moved ${cards.called(card)}`, () => {
    swap();
    if (!button.offsetParent) card.querySelector("summary")?.focus();
  });
}

page.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  const action = button && ACTIONS[button.dataset.do ?? ""];
  if (!action || button.ariaBusy) return;
  if (!button.matches("form.card *, [data-kind]")) button.ariaBusy = "true"; // the cards' own buttons never wait
  await action(button, /** @type {HTMLFormElement} */ (button.form));
  button.ariaBusy = null;
});

// Leaving

addEventListener("click", async (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || isSaved() || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await save();
  if (isSaved()) link.click();
  else location.assign(link.href);
});

addEventListener("beforeunload", (event) => {
  if (!isSaved()) event.preventDefault();
});

// The odds

let working = false;
let askedAgain = false;

/** @type {() => void} One question at a time, since a large plan takes a while. */
const workOut = settled(async () => {
  askedAgain = working;
  if (working) return;
  const forecast = byId("forecast");
  working = true;
  forecast.ariaBusy = "true";
  const fresh = forecast.querySelector("[name=fresh]:checked") ? "yes" : "";
  const answer = await ask("forecast", { fresh });
  working = false;
  if (askedAgain) return workOut();
  forecast.ariaBusy = null;
  if (answer.ok && isSaved()) showOdds(forecast, answer);
}, 60);

/**
 * @param {HTMLElement} forecast
 * @param {any} answer
 */
function showOdds(forecast, answer) {
  for (const card of cards.KINDS.flatMap(cards.cardsOf)) {
    const finding = [...card.querySelectorAll("input")].some((field) => field.dataset.finds && field.value);
    if (!finding) clearProblems(card);
  }
  if (answer.mistake) cards.showMistake(answer.mistake);
  morph(forecast, answer.html);
  const chance = forecast.querySelector(".odds strong")?.textContent;
  byId("headline").textContent = `${chance} to the end`;
  byId("headline").hidden = !chance;
}

// Starting

if (sessionStorage.plannerNews) {
  const { summary, notes } = JSON.parse(sessionStorage.plannerNews);
  sessionStorage.removeItem("plannerNews");
  toast([summary]);
  notice(notes);
}
byId("held").hidden = !heldRows().length;

if (shown.plan) {
  history.replaceState(null, "", `?plan=${shown.plan}`);
  cards.offerWhatApplies();
  addEventListener("plan-changed", workOut);
  watchPlan(shown, catchUp);
  catchUp();
} else {
  addEventListener("news", async () => {
    const { plans } = await ask("revision");
    const isLeaving = page.querySelector("[aria-busy]") || sessionStorage.plannerNews;
    if (plans && !isLeaving) location.reload();
  });
}
