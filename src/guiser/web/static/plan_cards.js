// @ts-check
// The planner's cards as they stand on the page: reading them, and adding to them.

import { loosely, newId } from "./forms.js";
import { make, showProblem } from "./messages.js";
import { byId } from "./morph.js";
import { fieldsOf } from "./requests.js";

export const KINDS = ["party", "scene"];

/** @param {string} kind */
export const cardsOf = (kind) => [...byId(kind).querySelectorAll("form")];

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
const inputs = (within, selector) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/** Each card as one field, which holds its own fields as a query string. */
export const written = () => KINDS.flatMap((kind) => cardsOf(kind).map((card) => [kind, `${fieldsOf(card)}`]));

/**
 * What the log calls a card.
 * @param {HTMLFormElement} card
 */
export function called(card) {
  const wearer = /** @type {HTMLSelectElement | null} */ (card.querySelector("[name=wearer]"));
  if (wearer) return wearer.value ? `${wearer.selectedOptions[0].text}'s disguise` : "a disguise";
  return inputs(card, "[name=name]")[0].value.trim() || `scene ${cardsOf("scene").indexOf(card) + 1}`;
}

/** @param {string} kind */
export function addCard(kind) {
  const template = /** @type {HTMLTemplateElement} */ (byId(`new-${kind}`));
  byId(kind).append(template.content.cloneNode(true));
  const card = /** @type {HTMLFormElement} */ (cardsOf(kind).at(-1));
  for (const key of inputs(card, "[name=key]")) key.value = newId();
  card.dataset.added = "";
  offerWhatApplies();
  inputs(card, "input:not([type=hidden]), select")[0].focus();
  return card;
}

/**
 * Another game has other modifiers.
 * @param {HTMLFormElement} card
 */
export function clearPrep(card) {
  for (const control of inputs(card, ".chip > [name^=prep]")) control.disabled = true;
}

const roster = () => [...byId("plan-roster").querySelectorAll("option")];

/**
 * Those in the groups that a scene meets.
 * @param {HTMLFormElement} card
 */
function members(card) {
  const met = new Set(inputs(card, "[name=observers]:checked").map((tick) => tick.value));
  const groups = roster().filter((who) => met.has(who.dataset.id ?? ""));
  const ids = new Set(groups.flatMap((group) => group.dataset.members?.split(" ")));
  return roster().filter((who) => ids.has(who.dataset.id));
}

/** Only a scene that meets a group has anyone to leave out, and only a party has a spokesman. */
export function offerWhatApplies() {
  const wearers = new Set(inputs(byId("party"), "[name=wearer]").map((select) => select.value));
  const isParty = wearers.size > 1 || roster().some((who) => who.dataset.members && wearers.has(who.dataset.id ?? ""));
  for (const card of cardsOf("scene")) {
    const [without] = inputs(card, ".without");
    const [spokesman] = inputs(card, ".field:has([name=lead])");
    without.hidden = !members(card).length && !without.querySelector(":checked");
    spokesman.hidden = !isParty && !new FormData(card).get("lead");
  }
}

/** @param {HTMLFormElement} card */
export function suggestMembers(card) {
  byId("plan-members").replaceChildren(...members(card).map((who) => who.cloneNode()));
}

/**
 * Those with a word that starts so, as in the scene.
 * @param {string} typed
 * @param {HTMLOptionElement[]} choices
 */
const matching = (typed, choices) => choices.filter((who) => ` ${loosely(who.value)}`.includes(` ${loosely(typed)}`));

/**
 * Whether a finder holds a name that is like nobody's.
 * @param {HTMLInputElement} finder
 */
export function isSomeoneNew(finder) {
  const typed = finder.value.trim();
  return finder.dataset.finds === "observers" && typed !== "" && !matching(typed, roster()).length;
}

/**
 * Turn the name typed in a finder into a ticked chip, and say whether there was one.
 * @param {HTMLInputElement} finder
 */
export function pick(finder) {
  const card = /** @type {HTMLFormElement} */ (finder.form);
  const name = finder.dataset.finds ?? "";
  const typed = finder.value.trim();
  if (!typed) return false;
  const alike = matching(typed, name === "without" ? members(card) : roster());
  const spelledSo = alike.find((one) => one.value.toLowerCase() === typed.toLowerCase()); // Søren, and not Soren
  const who = spelledSo ?? alike.find((one) => loosely(one.value) === loosely(typed)) ?? (alike.length === 1 ? alike[0] : null);
  if (!who) {
    const message = `${alike.length ? "More than one name" : "No name here"} matches "${typed}". Choose from the list.`;
    showProblem(card, { message, field: name }, { focus: false });
    return false;
  }
  if (!card.querySelector(`[name=${name}][value="${who.dataset.id}"]`)) {
    const chip = make("label", { className: "chip" });
    chip.dataset.added = "";
    chip.append(make("input", { type: "checkbox", name, value: who.dataset.id }), who.value);
    finder.before(chip);
  }
  inputs(card, `[name=${name}][value="${who.dataset.id}"]`)[0].checked = true;
  finder.value = "";
  return true;
}

/**
 * Put a mistake on its card, beside its field.
 * @param {{message: string, field: string, path?: (string | number)[]}} mistake
 */
export function showMistake(mistake) {
  const [kind = "", place = -1] = mistake.path ?? [];
  const card = KINDS.includes(`${kind}`) && cardsOf(`${kind}`)[Number(place)];
  if (!card) return;
  showProblem(card, mistake, { focus: false });
  const folded = card.querySelector(".problem")?.closest("details");
  if (folded) folded.open = true;
}
