// @ts-check
// Choosing a persona, an observer or a belief on the board. Its story and its actions appear on a card.

import { aboutCell, focusBoard, markChosen } from "./grid.js";
import { make } from "./messages.js";
import { byId, morph } from "./morph.js";
import { get } from "./requests.js";
import { inTheScene } from "./scene.js";

const card = byId("chosen");
const search = /** @type {HTMLFormElement} */ (byId("search"));
let chosen = "";
let asked = 0;
/** @type {HTMLElement | undefined} The button that chose it. */
let opener;

/**
 * What is chosen, or else the scene, for a command that takes these arguments.
 * @param {string[]} takes
 */
export function inHand(takes) {
  const hand = new URLSearchParams(chosen || inTheScene());
  const observers = [...hand.getAll("observer"), ...hand.getAll("observers")];
  const held = {
    wearer: hand.getAll("wearer"),
    system: takes.includes("wearer") ? hand.getAll("system") : [], // a layer means nothing without its wearer
    observer: observers.length === 1 ? observers : [],
    observers,
  };
  const values = new URLSearchParams();
  for (const [name, given] of Object.entries(held)) for (const value of given) if (value && takes.includes(name)) values.append(name, value);
  return `${values}`;
}

export async function refreshChosen() {
  if (!chosen) return;
  asked += 1;
  const mine = asked;
  const answer = await get(`chosen?${chosen}`);
  if (mine !== asked || answer.lost) return;
  if (!answer.ok) return letGo();
  morph(card, answer.html);
  card.hidden = false;
  card.inert = false;
}

function letGo() {
  const hadFocus = card.contains(document.activeElement);
  chosen = "";
  asked += 1;
  markChosen("");
  card.hidden = true;
  if (hadFocus) goBack();
}

function goBack() {
  if (opener?.isConnected && !opener.matches(".cell")) opener.focus();
  else focusBoard();
}

/** @param {HTMLButtonElement} button */
async function choose(button) {
  chosen = button.dataset.choose ?? aboutCell(button);
  opener = button;
  markChosen(chosen);
  card.inert = true; // the last card's buttons must not answer for the new choice
  if (button.ariaExpanded) fold(button);
  await refreshChosen();
  if (button.dataset.choose) card.focus();
}

/** @param {HTMLButtonElement} button a group's name */
function fold({ value }) {
  const opened = search.querySelector(`[name=open][value="${CSS.escape(value)}"]`);
  if (opened) opened.remove();
  else search.append(make("input", { type: "hidden", name: "open", value }));
  search.dispatchEvent(new Event("input"));
}

addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  if (button.matches(".cell, [data-choose]")) choose(button);
  if (button.matches("[data-let-go]")) letGo();
});

addEventListener("keydown", ({ key }) => {
  const closesSomethingElse = () => document.querySelector("dialog[open], :popover-open:not(#toast)");
  if (key === "Escape" && chosen && !closesSomethingElse()) letGo();
});
