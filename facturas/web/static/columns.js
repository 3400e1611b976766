// A spreadsheet's preview follows each choice of its kind and columns.
"use strict";

const columns = document.getElementById("columns");
let newest = 0;

columns.addEventListener("change", async () => {
  const turn = ++newest;
  const body = new URLSearchParams([...new FormData(columns), ["action", "preview"]]);
  body.delete("form_id");
  const response = await fetch(columns.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  const fresh = page.getElementById("preview");
  if (turn !== newest) return;
  document.getElementById("refresh").hidden = Boolean(fresh);
  if (!fresh) return;
  const [focused, scrolled] = [document.activeElement.id, columns.querySelector(".scrolls").scrollLeft];
  document.getElementById("preview").replaceWith(fresh);
  columns.querySelector(".scrolls").scrollLeft = scrolled;
  document.getElementById(focused)?.focus();
});

// The button is for when the preview could not be fetched.
document.getElementById("refresh").hidden = true;
