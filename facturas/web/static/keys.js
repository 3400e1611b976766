// The screens for deciding: where the focus starts, the keys, and not losing what she has typed.
"use strict";

const guarded = document.querySelector("form[data-guarded]");
const typedNow = () => {
  const typed = new FormData(guarded);
  for (const link of document.querySelectorAll("[data-carries]")) typed.delete(link.dataset.carries);
  return new URLSearchParams(typed).toString();
};
const asDrawn = guarded && typedNow();
let leaving = false;

function isEdited() {
  return Boolean(guarded) && (guarded.dataset.guarded === "refused" || typedNow() !== asDrawn);
}

document.addEventListener("submit", (event) => {
  leaving ||= event.target === guarded;
  setTimeout(() => (leaving &&= !event.defaultPrevented)); // it is held back while the server is away
});
addEventListener("pageshow", () => {
  leaving = false;
});
addEventListener("beforeunload", (event) => {
  if (isEdited() && !leaving) event.preventDefault();
});

document.addEventListener("input", () => {
  leaving = false;
  document.getElementById("unsaved")?.setAttribute("hidden", "");
});

// The first attempt to go on with unsaved edits only warns.
document.addEventListener("click", (event) => {
  const carrier = event.target.closest("[data-carries]");
  if (carrier) {
    const address = new URL(carrier.href);
    address.searchParams.set(carrier.dataset.carries, guarded.elements[carrier.dataset.carries].value);
    carrier.href = address;
  }
  const warning = document.getElementById("unsaved");
  if (!warning || !event.target.closest("#next, [data-leaves]") || !isEdited()) return;
  leaving = !warning.hidden;
  if (!leaving) event.preventDefault();
  warning.hidden = false;
});

// No amount or date begins with a letter, so in one that is untouched a letter is a command.
function takesLetters(target) {
  if (!target.matches("input, select")) return false;
  return !target.closest("#fields :is(.amount, .date)") || target.value !== target.defaultValue;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  // A key that is held down would go through the whole queue.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.repeat) return;
  if (event.key === "Escape" && target.matches("input, select")) target.blur();
  let control = null;
  if (event.key === "Enter" && target.matches("select") && target.form === guarded) {
    control = document.getElementById("confirm");
  } else if (/^Key[A-Z]$/.test(event.code) && (event.altKey || !takesLetters(target))) {
    control = document.querySelector(`[data-key="${event.code[3].toLowerCase()}"]`);
  }
  if (control) {
    event.preventDefault();
    control.click();
  }
});

const start =
  document.querySelector('[aria-invalid="true"]') ??
  guarded?.elements[guarded.dataset.focus] ??
  document.querySelector("[data-start]");
// With nothing left to mend, what the decision did is what she must see.
const isDone = Boolean(start?.matches("[data-start]"));
start?.focus({ preventScroll: isDone });
if (isDone) document.getElementById("report")?.scrollIntoView({ block: "nearest" });
start?.select?.();
