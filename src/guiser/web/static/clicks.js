// @ts-check
// A click goes to what the finger came down on, however the page has moved since. A double click does one thing.
// Text with `data-agreed` is what a press of its form's button agrees to. If that changes under the finger, the press is lost.

const CONTROL = "button, a, label, summary";
const COMMAND = "form button:not([type=button]), [data-do]";
const DOUBLE_TAP = 500; // milliseconds
const FINGER = 16; // pixels

/** @type {{control?: HTMLElement | null, box?: DOMRect, agreed: string, byMouse: boolean} | null} */
let press = null;
/** @type {{control?: HTMLElement | null, x: number, y: number, time: number} | null} */
let previous = null;

/** @param {PointerEvent} event */
function notePress({ target, pointerType }) {
  const control = /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest(CONTROL) : null);
  press = { control, box: control?.getBoundingClientRect(), agreed: agreedBy(control), byMouse: pointerType === "mouse" };
}

/** @param {HTMLElement | null | undefined} control */
function agreedBy(control) {
  const form = control?.matches(COMMAND) ? control.closest("form") : null;
  return form?.querySelector("[data-agreed]")?.textContent ?? "";
}

const isLost = () => press?.control && (!press.control.isConnected || agreedBy(press.control) !== press.agreed);

function noteRelease() {
  if (isLost()) dispatchEvent(new Event("press-lost"));
}

/** @param {MouseEvent} click */
function aim(click) {
  if (!press || !click.detail) return; // it is a key's, or a script's
  const { control, box, byMouse } = press;
  const isUnwanted = isLost() || isUnwantedSecond(click, control, byMouse);
  press = null;
  if (isUnwanted) return swallow(click);
  previous = { control, x: click.x, y: click.y, time: click.timeStamp };
  if (!control || !box || control.contains(/** @type {Node} */ (click.target))) return;
  const wasDraggedOff = click.x < box.left || click.x > box.right || click.y < box.top || click.y > box.bottom;
  if (wasDraggedOff) return;
  swallow(click);
  control.click();
}

/**
 * The second of two must not land on whatever the first brought there, nor repeat a command that is meant once.
 * @param {MouseEvent} click
 * @param {HTMLElement | null | undefined} control
 * @param {boolean} byMouse A mouse counts its own clicks. A touch screen counts none, or also taps on a neighbour.
 */
function isUnwantedSecond(click, control, byMouse) {
  if (!previous?.control) return false;
  const { x, y, time } = previous;
  const isClose = click.timeStamp - time < DOUBLE_TAP && Math.hypot(click.x - x, click.y - y) < FINGER;
  const isDouble = byMouse ? click.detail > 1 : isClose;
  if (control !== previous.control) return isDouble || isClose;
  const isMeantOnce = control.matches(COMMAND) && !control.closest("[data-each-press]");
  return isMeantOnce && isDouble;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("pointerdown", notePress, true);
addEventListener("pointerup", noteRelease, true);
addEventListener("click", aim, true);
