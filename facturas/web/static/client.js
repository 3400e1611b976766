// A client's screens: copying, and the forms' states, which are fetched one by one.
"use strict";

(() => {
  async function copyMessage() {
    const message = document.getElementById("message");
    const said = document.getElementById("copied");
    try {
      await navigator.clipboard.writeText(message.value);
      said.textContent = said.dataset.copied;
    } catch {
      message.select();
      said.textContent = said.dataset.failed;
    }
  }

  function copyDraft() {
    for (const input of document.querySelectorAll("input[data-draft]")) input.value ||= input.dataset.draft;
  }

  async function load(cell) {
    try {
      const page = new DOMParser().parseFromString(await (await fetch(cell.dataset.load)).text(), "text/html");
      const fresh = page.getElementById("state");
      if (fresh.innerHTML !== cell.innerHTML) cell.replaceChildren(...fresh.childNodes);
    } catch {
      cell.textContent = cell.dataset.failed;
    }
  }

  let loading = false;
  let wanted = false;
  async function loadStates() {
    wanted = true;
    if (loading) return;
    for (loading = true; wanted; ) {
      wanted = false;
      for (const cell of document.querySelectorAll("[data-load]")) await load(cell);
    }
    loading = false;
  }

  document.addEventListener("click", (event) => {
    if (event.target.id === "copy-message") copyMessage();
    if (event.target.id === "copy-draft") copyDraft();
  });
  document.addEventListener("live-updated", loadStates);
  loadStates();
})();
