// The GM screen: staying current, the dialog, and the forms beside the board.

import { fill, post, reset, sendForms, settled } from "./forms.js";
import { listen, replace, update } from "./live.js";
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
  toastTimer = setTimeout(() => box.togglePopover(false), tone ? 9000 : 2000 + 2500 * lines.length);
}

sendForms(
  (answer, form) => {
    if (form.matches("[data-closes]")) form.closest("dialog").close();
    if (form.matches("#meet")) form.elements.again.checked = false;
    toast([answer.summary, ...answer.notes.slice(0, 3)]);
    refresh();
  },
  (answer) => toast(answer.message.split("\n"), "problem"),
);

listen(() => (refresh(), showOdds()), () => location.reload());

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

addEventListener("click", async ({ target }) => {
  const { dialog: url, fill: name, values, close } = target.closest("button")?.dataset ?? {};
  if (target === dialog || close !== undefined || name) target.closest("dialog")?.close();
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
  if (name === "don") await loadMirror();
  showOdds();
  form.scrollIntoView({ block: "nearest" });
  form.querySelector("footer button").focus();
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
