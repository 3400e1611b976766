// Follows the index: when it changes, the live part of the page is fetched again.
"use strict";

async function follow(main) {
  if (!document.hidden) {
    try {
      const pulse = await fetch("/pulse");
      if (pulse.ok && (await pulse.text()) !== main.dataset.revision) {
        const page = new DOMParser().parseFromString(await (await fetch(main.dataset.address)).text(), "text/html");
        const fresh = page.querySelector("[data-live]");
        if (fresh) {
          main.querySelector("[data-live]").replaceWith(fresh);
          main.dataset.revision = page.querySelector("main").dataset.revision;
        }
      }
    } catch {
      // The server has stopped or is restarting; the page keeps what it shows.
    }
  }
  setTimeout(follow, 1500, main);
}

const followed = document.querySelector("main");
if (followed.querySelector("[data-live]")) setTimeout(follow, 1500, followed);
