// @ts-check
// Changing a part of the page to match fresh HTML. Whatever is in both stays the same element, and so keeps its press,
// focus, caret and scroll. Old phones run this too.
//
// What a script has done to the page is undone, unless it is one of these. The rest is redone on the "morphed" event.
//   data-added   on an element that the server knows nothing of. It stays.
//   data-filled  on an element whose contents a script looks after. They are left alone.
//   data-chosen  on a control whose value is meant, even if it is the one that was served.

/** The GM's or a script's marks, which fresh HTML never takes away. */
const KEPT = ["open", "aria-busy", "aria-invalid", "data-touched", "data-chosen"];

/** These say what an element is about, or what pressing it does. */
const IDENTITY = ["name", "value", "href", "action", "data-about", "data-entry", "data-dialog", "data-command", "data-values", "data-do"];
const IDENTIFIED = ["form", ...IDENTITY.map((name) => `[${name}]`)].join();

/** One of these never turns into another, or a press or a tick would go to something else. */
const EXACT = "[id], form, label, button, a, input, select, textarea, option, [data-about], [data-entry]";
const TEXT_BOX = "input:not([type=checkbox], [type=radio], [type=hidden])";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} html */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/** @param {Document} fresh Each of its elements with `data-live` is a region to morph. */
export function morphRegions(fresh) {
  for (const region of fresh.querySelectorAll("[data-live]")) {
    const shown = byId(region.id);
    if (shown) morph(shown, region);
  }
}

/**
 * @param {Element} region
 * @param {Element | string} fresh what it should now hold: an element like it, or HTML
 */
export function morph(region, fresh) {
  const source = typeof fresh === "string" ? parse(`<body>${fresh}`).body : fresh;
  if (region.isEqualNode(source)) return;
  const controls = controlsIn(region);
  const edits = new Map(controls.filter(isEdited).map((control) => [control, stateOf(control)]));
  morphChildren(region, source);
  // The edited come last, since one radio button unticks the others.
  for (const control of controls) if (!edits.has(control)) setState(control, servedState(control));
  for (const [control, state] of edits) setState(control, state);
  region.dispatchEvent(new Event("morphed", { bubbles: true }));
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 */
function morphElement(shown, fresh) {
  if (shown instanceof HTMLTemplateElement) shown.innerHTML = fresh.innerHTML; // its contents are not its children
  if (shown.hasAttribute("data-filled") || shown.isEqualNode(fresh)) return;
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !KEPT.includes(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  morphChildren(shown, fresh);
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 */
function morphChildren(shown, fresh) {
  const twins = pairUp([...shown.children], [...fresh.children]);
  const staying = new Set(twins.values());
  for (const child of [...shown.children]) if (!staying.has(child) && !child.hasAttribute("data-added")) child.remove();

  // All that comes before `place` is finished.
  let place = shown.firstChild;
  for (const node of [...fresh.childNodes]) {
    const twin = twins.get(node);
    if (twin) place = nextStaying(place, staying);
    // An element that is moved loses the focus, so the one that has it stays, and those in its way move.
    while (place && place !== twin && twin?.contains(document.activeElement)) {
      const inTheWay = place;
      place = nextStaying(place.nextSibling, staying);
      shown.append(inTheWay);
    }
    if (twin && twin === place) {
      place = twin.nextSibling;
    } else if (node instanceof Text && place instanceof Text) {
      if (place.data !== node.data) place.data = node.data;
      place = place.nextSibling;
    } else {
      shown.insertBefore(twin ?? node, place);
    }
    if (twin && node instanceof Element) morphElement(twin, node);
  }
  nextStaying(place, staying);
}

/**
 * The next element that is staying. Any old text on the way is removed, so that no element has to move past it.
 * @param {ChildNode | null} from
 * @param {Set<Node>} staying
 */
function nextStaying(from, staying) {
  let node = from;
  while (node && !staying.has(node)) {
    const passed = node;
    node = node.nextSibling;
    if (!(passed instanceof Element)) passed.remove();
  }
  return node;
}

/**
 * Each fresh element with the one on the page that it continues: first by key, and then any spare container of its tag.
 * @param {Element[]} shown
 * @param {Element[]} fresh
 * @returns {Map<Node, Element>}
 */
function pairUp(shown, fresh) {
  const twins = new Map();
  const spare = new Set(shown);

  /** @param {(element: Element) => string} key */
  function pairBy(key) {
    /** @type {Map<string, Element[]>} */
    const waiting = new Map();
    for (const element of spare) {
      const its = key(element);
      if (!waiting.get(its)?.push(element)) waiting.set(its, [element]);
    }
    waiting.delete("");
    for (const element of fresh) {
      const twin = !twins.has(element) && waiting.get(key(element))?.shift();
      if (!twin) continue;
      twins.set(element, twin);
      spare.delete(twin);
    }
  }

  pairBy((element) => (element.matches("form:not([id])") ? `${keyOf(element)} ${choicesIn(element)}` : ""));
  pairBy(keyOf);
  pairBy((element) => (element.matches(`${EXACT}, [data-added]`) ? "" : element.tagName));
  return twins;
}

/**
 * A card or a label is known by the first form or control in it.
 * @param {Element} element
 */
function keyOf(element) {
  const first = element.matches(`[id], ${IDENTIFIED}`) ? element : element.querySelector(IDENTIFIED);
  return `${element.tagName} ${first ? identity(first) : element.className}`;
}

/** @param {Element} form Of several that are otherwise alike, such as a plan's wearers, these tell which is which. */
const choicesIn = (form) => [...form.querySelectorAll("select")].map(servedState);

/**
 * A form with no id is known by what it would send.
 * @param {Element} element
 * @returns {string}
 */
function identity(element) {
  const names = element.matches(TEXT_BOX) ? ["name"] : IDENTITY;
  const sends = element.matches("form") ? [...element.querySelectorAll("[type=hidden]")].map(identity) : [];
  return element.getAttribute("id") ?? [...names.map((name) => element.getAttribute(name)), ...sends].join("\n");
}

// What is in the controls

/** @param {Element} within */
export const controlsIn = (within) => /** @type {Control[]} */ ([...within.querySelectorAll("input:not([type=hidden], [type=file]), select, textarea")]);

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement & {type: "checkbox" | "radio"}}
 */
export const isTick = (control) => control.type === "checkbox" || control.type === "radio";

/** @param {Control} control */
export const stateOf = (control) => (isTick(control) ? control.checked : control.value);

/** @param {Control} control */
function servedState(control) {
  if (control instanceof HTMLSelectElement) return (control.querySelector("[selected]") ?? control.options[0])?.getAttribute("value") ?? "";
  return isTick(control) ? control.defaultChecked : control.defaultValue;
}

/** @param {Control} control */
export const isEdited = (control) => control.hasAttribute("data-chosen") || stateOf(control) !== servedState(control);

/**
 * A select whose choice has gone shows none, rather than another.
 * @param {Control} control
 * @param {string | boolean} state
 */
export function setState(control, state) {
  if (stateOf(control) === state) return;
  if (isTick(control)) control.checked = Boolean(state);
  else control.value = `${state}`;
}

/** @param {Control} control What it holds counts as saved, so the next morph may change it. */
export function markSaved(control) {
  control.removeAttribute("data-chosen");
  if (control instanceof HTMLSelectElement) for (const option of control.options) option.defaultSelected = option.selected;
  else if (isTick(control)) control.defaultChecked = control.checked;
  else control.defaultValue = control.value;
}
