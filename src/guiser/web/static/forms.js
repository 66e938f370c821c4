// Sending forms. The page never reloads, so whatever was typed is still there when something is refused.

import { choose } from "./live.js";

/** The answer's JSON, with `ok` added. */
export async function post(url, body, headers = {}) {
  try {
    const response = await fetch(url, { method: "POST", body, headers });
    return { ...(await response.json()), ok: response.ok };
  } catch {
    return { ok: false, message: "Guiser did not answer. Try again: it will not roll twice." };
  }
}

// One id stands for one intention. It lasts through a double tap or a retry, until the form is edited.
const intentions = new Map();
const DOUBLE_TAP = 700;
addEventListener("input", () => intentions.clear());

function intention(key) {
  if (!intentions.has(key)) intentions.set(key, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return intentions.get(key);
}

export function sendForms(onDone, onRefused = () => {}) {
  addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const action = form.getAttribute("action");
    if (!action || form.ariaBusy) return;
    const body = new FormData(form, event.submitter);
    // A button that acts on the latest entry is redrawn for the next one between the two taps.
    const meant = [...body].filter(([name]) => name !== "number");
    const key = action + new URLSearchParams(meant);
    const id = intention(key);
    form.ariaBusy = "true";
    const answer = await post(action, body, { "Idempotency-Key": id });
    form.ariaBusy = null;
    clearProblems(form);
    if (!answer.ok) return form.isConnected && !form.matches(".action") ? showProblem(form, answer) : refuse(form, answer);
    setTimeout(() => intentions.get(key) === id && intentions.delete(key), DOUBLE_TAP);
    if (form.matches("[data-clear]")) reset(form);
    for (const once of form.querySelectorAll("[name=dice], [data-once]")) once.value = "";
    onDone(answer, form);
  });
  // A lone button has no room for a message, unless it has a field of its own.
  const refuse = (form, answer) => (form.querySelector("input:not([type=hidden])") ? showProblem(form, answer) : onRefused(answer));
}

export function reset(form) {
  form.reset();
  for (const select of form.querySelectorAll("select")) delete select.dataset.chosen;
}

export function fill(form, values) {
  for (const [name, value] of new URLSearchParams(values)) {
    for (const control of form.querySelectorAll(`[name="${CSS.escape(name)}"]`)) {
      if (control.type === "checkbox" || control.type === "radio") control.checked ||= control.value === value;
      else if (control.options) choose(control, value);
      else control.value = value;
    }
  }
}

export function clearProblems(within) {
  for (const old of within.querySelectorAll(".problem")) old.remove();
  for (const control of within.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
}

export function showProblem(form, { message, field }, { focus = true } = {}) {
  const named = [...form.querySelectorAll("[name]:not([type=hidden], :disabled)")].filter(({ name }) =>
    name.replace(",", "").split(":").includes(field),
  );
  const typed = named.filter((control) => control.type === "text" && control.value);
  const control = typed.find(({ name }) => message.includes(name.split(":")[1])) ?? typed.at(-1) ?? named.at(-1);
  const note = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: message });
  const beside = control?.closest(".pair, .stats, .chips") ?? control?.closest(".field, .setting, footer") ?? form.querySelector("footer");
  if (!beside) form.append(note);
  else if (beside.tagName === "FOOTER") beside.prepend(note);
  else beside.after(note);
  if (control) control.ariaInvalid = "true";
  if (focus) (control ?? note).focus({ preventScroll: true }), note.scrollIntoView({ block: "nearest" });
}

/** Only the latest of a run of calls goes ahead, and `isLatest` says whether it still is. */
export function settled(work, delay = 120) {
  let timer;
  return (...args) => {
    clearTimeout(timer);
    const mine = (timer = setTimeout(() => work(() => timer === mine, ...args), delay));
  };
}
