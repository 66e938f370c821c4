// The GM screen: staying current, the dialog, and the forms beside the board.

import { fill, post, reset, sendForms, settled } from "./forms.js";
import { hold, listen, replace, update } from "./live.js";
import "./drop.js";
import "./keys.js";

const byId = (id) => document.getElementById(id);
const dialog = byId("dialog");

const refresh = settled(async (isLatest) => {
  const get = (url) => fetch(url).then((response) => response.ok && response.text(), () => false);
  const [page, opened] = await Promise.all([get(location.href), dialog?.open && get(dialog.dataset.url)]);
  if (!isLatest() || !page) return;
  if (!update(page).getElementById("start") && byId("start")) return location.reload();
  if (opened && dialog.open) replace(dialog, opened);
}, 20);

let toastTimer;
function toast(lines, tone = "") {
  const box = byId("toast");
  if (!box) return;
  const paragraphs = lines.map((textContent) => Object.assign(document.createElement("p"), { textContent }));
  box.replaceChildren(...paragraphs);
  box.className = tone;
  box.popover = "manual"; // so that it shows above a dialog
  box.togglePopover(false);
  box.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.togglePopover(false), tone ? 9000 : 1500 + 2000 * lines.length);
}

let announced; // the last entry that the GM has heard of

/** A toast, unless the board is about to show the same thing in full view. */
function announce({ summary, notes, number }, { onBoard }) {
  if (number !== undefined && number === announced) return;
  announced = number ?? announced;
  const card = byId("latest")?.getBoundingClientRect();
  if (!(onBoard && card?.top > 0 && card.top < innerHeight - 90 && !dialog.open)) toast([summary, ...notes.slice(0, 2)]);
}

const ASIDES = /(tell|reveal|decline|withdraw)$/;
let sending = 0;
addEventListener("submit", () => (sending = performance.now()));

sendForms(
  (answer, form, sent) => {
    if (form.matches("[data-closes]")) form.closest("dialog").close();
    announce(answer, { onBoard: !sent.get("offer") && !ASIDES.test(form.getAttribute("action")) });
    // Nothing ticked for one roll may ride along with the next.
    if (form.matches(".panel > form")) reset(form), followWearer(form), showOdds();
    if (form.matches("#don")) loadMirror();
    if (form.matches("#don") && !sent.get("offer")) openForm("meet", { wearer: sent.get("wearer") });
    refresh();
  },
  (answer) => toast(answer.message.split("\n"), "problem"),
);

listen(
  (data) => {
    const entry = JSON.parse(data);
    // What a player, the terminal or the bot did is news. The page's own commands announce themselves.
    if (announced === undefined) announced = entry.number;
    else if (performance.now() - sending > 500) announce(entry, { onBoard: false });
    refresh();
    showOdds();
    dispatchEvent(new Event("news"));
  },
  () => location.reload(),
);

// The board's search and folds live in the address, so that a refresh keeps them.
const search = settled(() => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(byId("search")))}`);
  refresh();
});

addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-search]")) search();
  if (target.matches(".filter")) filter(target);
  if (target.name === "wearer" && target.form.matches(".panel form")) followWearer(target.form);
  if (target.matches("#don [name=system]")) loadMirror();
  if (target.closest(".panel")) showOdds();
});

addEventListener("swapped", ({ target }) => {
  if (!target.matches(".panel form")) return;
  followWearer(target);
  target.querySelectorAll(".filter").forEach(filter);
  showOdds();
});

let pressedOn; // a drag that ends outside the dialog is not a click outside it
addEventListener("pointerdown", ({ target }) => (pressedOn = target));

addEventListener("click", async ({ target }) => {
  const { dialog: url, fill: name, values, close, unfold } = target.closest("button")?.dataset ?? {};
  if (unfold !== undefined) target.closest("tr").querySelector(".fold input").click();
  if ((target === dialog && pressedOn === dialog) || close !== undefined || name) target.closest("dialog")?.close();
  if (name) await openForm(name, values);
  if (url) {
    const response = await fetch((dialog.dataset.url = url));
    if (!response.ok) return toast([(await response.json()).message], "problem");
    dialog.replaceChildren();
    replace(dialog, "");
    replace(dialog, await response.text());
    dialog.showModal();
  }
});

async function openForm(name, values) {
  const form = byId(name);
  document.querySelector(`[name=tab][value=${name}]`).checked = true;
  reset(form);
  fill(form, values);
  followWearer(form);
  hold(form);
  if (name === "don") await loadMirror();
  showOdds();
  form.scrollIntoView({ block: "nearest" });
  const next = name === "meet" && !new URLSearchParams(values).has("observers") ? "[name=observers]" : "footer button";
  form.querySelector(next)?.focus({ preventScroll: true });
}

function filter(box) {
  const words = box.value.trim().toLowerCase();
  const picker = box.closest(".picker");
  picker.classList.toggle("searching", words !== "");
  for (const tick of picker.querySelectorAll("[type=checkbox]")) {
    tick.parentElement.classList.toggle("missed", !tick.value.toLowerCase().includes(words));
  }
}

/** Show only the games that this wearer has on. A group may have any. */
function followWearer(form) {
  const { wearer, system } = form.elements;
  const worn = wearer?.selectedOptions[0]?.dataset.systems?.split(" ");
  for (const set of form.querySelectorAll("fieldset[data-system]")) {
    set.disabled = set.hidden = Boolean(worn) && !worn.includes(set.dataset.system) && !("always" in set.dataset);
  }
  if (system && worn?.[0] && !("chosen" in system.dataset && worn.includes(system.value))) system.value = worn[0];
}

async function loadMirror() {
  const system = byId("don").elements.system.value;
  if (byId("mirror").dataset.systemIs === system) return;
  const html = await (await fetch(`mirror?${new URLSearchParams({ system })}`)).text();
  Object.assign(byId("mirror"), { innerHTML: html }).dataset.systemIs = system;
  showOdds();
}

const showOdds = settled(async (isLatest) => {
  const form = byId(document.querySelector("[name=tab]:checked")?.value);
  if (!form?.matches("[data-odds]")) return;
  const answer = await post("do/odds", new FormData(form));
  if (!isLatest()) return;
  const output = form.querySelector("output");
  if (answer.ok) output.innerHTML = answer.html;
  else output.textContent = answer.message;
});

document.querySelectorAll(".panel form").forEach(followWearer);
