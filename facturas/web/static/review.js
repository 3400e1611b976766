// A document's screen: words fill fields, sums are checked while she types, and a decision is foreseen.
"use strict";

const form = document.getElementById("fields");
const foresight = document.getElementById("foresight");
const timers = {};
const latest = { check: 0, foresee: 0 };
let building = null; // a field that further clicks add words to
let fills = Promise.resolve(); // clicks are applied in their order

function highlight(input) {
  for (const box of document.querySelectorAll(".found")) {
    const mine = box.dataset.field === input.dataset.box;
    box.classList.toggle("active", mine);
    if (mine) box.scrollIntoView({ block: "nearest" });
  }
}

// Null if the server is away, which the page says by itself, or if a later question was asked.
async function ask(question, more = {}) {
  const turn = ++latest[question];
  const body = new URLSearchParams([...new FormData(form), ...Object.entries(more)]);
  body.delete("form_id");
  try {
    const response = await fetch(form.dataset[question], { method: "POST", body });
    const answer = response.ok ? await response.json() : null;
    return turn === latest[question] ? answer : null;
  } catch {
    return null;
  }
}

function soon(task, delay) {
  clearTimeout(timers[task.name]);
  timers[task.name] = setTimeout(task, delay);
}

async function check() {
  const answer = await ask("check");
  if (!answer) return;
  const { findings, errors } = answer;
  for (const message of form.querySelectorAll(".error")) {
    const name = message.id.slice(2);
    message.textContent = errors[name] ?? "";
    form.elements[name].setAttribute("aria-invalid", name in errors);
  }
  const list = document.getElementById("findings");
  if (findings) {
    list.replaceChildren(...findings.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
    list.hidden = !findings.length;
  }
  document.getElementById("sound").hidden = !findings || findings.length > 0 || !isEdited();
}

// It may make a dry run, so it is asked for when a value is complete and never for each key.
async function foresee(more) {
  if (!isEdited() && !form.dataset.waits) return;
  const answer = await ask("foresee", more);
  if (!answer) return;
  foresight.querySelector("strong").textContent = answer.heading;
  foresight.querySelector("span").textContent = answer.lines.join(" ");
  document.getElementById("rehearse").hidden = !answer.more;
  foresight.hidden = !answer.lines.length && !answer.more;
}

function showState() {
  const accepts = Boolean(form.dataset.confirms) && !isEdited();
  document.getElementById("accept").classList.toggle("primary", accepts);
  document.getElementById("save").classList.toggle("primary", !accepts);
  for (const option of form.querySelectorAll("[data-value]")) {
    const input = form.elements[option.parentElement.dataset.options];
    option.setAttribute("aria-pressed", option.dataset.value === input.value);
  }
}

function put(input, value) {
  input.value = value;
  for (const kind of ["input", "change"]) input.dispatchEvent(new Event(kind, { bubbles: true }));
}

function swapParties() {
  for (const what of ["name", "tax_id"]) {
    const [issuer, recipient] = ["issuer", "recipient"].map((side) => form.elements[`${side}_${what}`]);
    const held = issuer.value;
    put(issuer, recipient.value);
    put(recipient, held);
  }
}

function choose(input, value) {
  const other = { issuer_tax_id: "recipient_tax_id", recipient_tax_id: "issuer_tax_id" }[input.name];
  if (other && form.elements[other].value === value) swapParties();
  else put(input, value);
  input.focus();
  input.select();
}

// The words that run on from this one in its line, such as the rest of a date.
function beside(word, step) {
  const found = [];
  const box = (rect) => rect.getBBox();
  const all = word.matches(".word") ? [...word.parentElement.querySelectorAll(".word")] : [];
  for (let at = all.indexOf(word); all[at + step] && found.length < 5; at += step) {
    const [left, right] = (step > 0 ? [all[at], all[at + 1]] : [all[at - 1], all[at]]).map(box);
    const gap = right.x - left.x - left.width;
    if (Math.abs(left.y - right.y) > left.height / 2 || gap < -2 || gap > left.height * 0.8) break;
    found.push(all[at + step].dataset.text);
  }
  return (step > 0 ? found : found.reverse()).join(" ");
}

async function fill(input, word, adding) {
  const asked = { field: input.name, before: beside(word, -1), word: word.dataset.text, after: beside(word, 1) };
  if (form.elements["base.0"].value.startsWith("-")) asked.refund = "yes";
  const { value, error } = await (await fetch(`/review/word?${new URLSearchParams(asked)}`)).json();
  document.getElementById(`e-${input.name}`).textContent = error;
  if (!value) return;
  const isText = !input.closest(".amount, .date");
  const goesOn = (adding && isText) || (building === input && input.closest(".name"));
  put(input, goesOn ? `${input.value} ${value}` : value);
  building = input;
}

form.addEventListener("input", () => {
  latest.foresee++;
  foresight.hidden = true;
  showState();
  soon(check, 200);
  soon(foresee, 1200);
});
form.addEventListener("change", () => soon(foresee, 300));
form.addEventListener("submit", () => Object.values(timers).forEach(clearTimeout));
form.addEventListener("focusin", (event) => {
  building = null;
  highlight(event.target);
});

form.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.value) choose(form.elements[button.parentElement.dataset.options], button.dataset.value);
  if (button?.id === "swap") swapParties();
  if (button?.id === "rehearse") foresee({ asked: "yes" });
});

form.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const input = event.target;
  if (!step || !input.matches("input")) return;
  const values = [...form.querySelectorAll(`[data-options="${input.name}"] button`)].map((each) => each.dataset.value);
  if (values.length) choose(input, values.at((values.indexOf(input.value) + step) % values.length));
  else if (input.closest(".id") && document.getElementById("swap")) swapParties();
  else return;
  event.preventDefault();
});

document.querySelector(".paper").addEventListener("mousedown", (event) => {
  const input = document.activeElement;
  if (!event.target.dataset.text || !input.dataset.box) return;
  event.preventDefault(); // the field keeps the focus
  fills = fills.then(() => fill(input, event.target, event.shiftKey)).catch(() => {});
});

highlight(document.activeElement);
soon(foresee, 100);
