// The review screen: words fill fields, sums are checked while she types, and keys act.
"use strict";

const form = document.getElementById("fields");
let timer;
let latest = 0;
let building = null; // a field that further clicks add words to

function highlight(input) {
  for (const box of document.querySelectorAll(".found")) {
    const mine = box.dataset.field === input.dataset.box;
    box.classList.toggle("active", mine);
    if (mine) box.scrollIntoView({ block: "nearest" });
  }
}

async function check() {
  const asked = ++latest;
  const response = await fetch(form.dataset.check, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (!response.ok) return;
  const { findings, errors } = await response.json();
  if (asked !== latest) return;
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
  document.getElementById("sound").hidden = !findings || findings.length > 0;
}

function checkSoon() {
  clearTimeout(timer);
  timer = setTimeout(check, 200);
}

function fill(input, word, adding) {
  const kind = input.parentElement.classList;
  if (kind.contains("amount")) word = word.replace(/[^\d.,-]|[.,]$/g, "");
  else if (kind.contains("date") || kind.contains("id")) word = word.replace(/^.*:|[,;.]$/g, "");
  const goesOn = adding || (building === input && kind.contains("name"));
  input.value = goesOn ? `${input.value} ${word}` : word;
  building = input;
  checkSoon();
}

form.addEventListener("input", checkSoon);
form.addEventListener("focusin", (event) => {
  building = null;
  highlight(event.target);
});

document.querySelector(".paper").addEventListener("mousedown", (event) => {
  const input = document.activeElement;
  if (event.target.dataset.text === undefined || !input.dataset.box) return;
  event.preventDefault(); // the field keeps the focus
  fill(input, event.target.dataset.text, event.shiftKey);
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select");
  if (event.key === "Escape" && typing) event.target.blur();
  if (event.ctrlKey || event.metaKey || event.repeat || (typing && !event.altKey)) return;
  const letter = /^Key([A-Z])$/.exec(event.code);
  const control = letter && document.querySelector(`[data-key="${letter[1].toLowerCase()}"]`);
  if (control) {
    event.preventDefault();
    control.click();
  }
});
