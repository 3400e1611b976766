// Keeps a screen level with the index, and says so whenever it cannot.
"use strict";

(() => {
  const main = document.querySelector("main");
  const PAUSE = 1500;
  const LOOK_EVERY = 30000; // network shares tell nobody of a new file
  const CONTROLS = "input:not([type=hidden]), select, textarea";
  // What a refused form shows was typed by her, though not on this copy of the screen.
  const edited = new WeakSet(
    document.getElementById("refusal") ? main.querySelectorAll(CONTROLS) : [],
  );
  let revision = "unfinished" in main.dataset ? null : main.dataset.revision;
  let trouble = null; // "lost", "locked" or "gone"
  let lookedAt = Date.now();
  let pressing = false;
  let leaving = false;

  function warn(kind, detail = "") {
    trouble = kind;
    for (const name of ["lost", "locked", "gone"]) document.getElementById(`alert-${name}`).hidden = name !== kind;
    document.querySelector("#alert-gone span").textContent = detail;
    if (kind && kind !== "gone") document.getElementById("activity").hidden = true;
    main.classList.toggle("stale", kind !== null);
  }

  // What tells an element from its neighbours in another copy of the screen.
  function keyOf(element) {
    if (element.id) return `#${element.id}`;
    const own = element.matches("a") ? element.getAttribute("href")
      : element.matches("details, summary") ? element.closest("details").querySelector("summary").textContent
      : element.matches("button, [type=checkbox], [type=radio]") ? `${element.name}=${element.value}` : element.name;
    const hidden = element.form?.querySelectorAll("[type=hidden]:not([name=form_id])") ?? [];
    const subject = element.matches("button") ? [...hidden].slice(0, 4).map((each) => each.value) : [];
    return [element.tagName, own, element.form?.getAttribute("action"), ...subject].join(" ");
  }

  function byKey(part) {
    const found = new Map();
    for (const element of part.querySelectorAll(`a, button, details, summary, [id], ${CONTROLS}`)) {
      let key = keyOf(element);
      for (let n = 2; found.has(key); n++) key = `${keyOf(element)} ${n}`;
      found.set(key, element);
    }
    return found;
  }

  // Puts in the new part, with what she has typed, opened, scrolled and focused in the old one.
  function swap(old, fresh) {
    const focused = old.contains(document.activeElement) ? document.activeElement : null;
    const [start, end] = [focused?.selectionStart, focused?.selectionEnd];
    const around = []; // the focused element, then those that hold it
    for (let each = focused; each && each !== old; each = each.parentElement) around.push(each);
    const scrolled = [...old.querySelectorAll(".card, .scrolls")].map((each) => each.scrollLeft);
    const twins = byKey(fresh);
    const successors = new Map();
    for (const [key, element] of byKey(old)) {
      const twin = twins.get(key);
      if (!twin) continue;
      successors.set(element, edited.has(element) ? element : twin);
      if (element.matches("details")) twin.open = element.open;
      if (edited.has(element)) {
        const message = twins.get(`#e-${element.name}`);
        if (message) message.textContent = document.getElementById(message.id)?.textContent ?? "";
        twin.replaceWith(element);
      }
    }
    for (const each of fresh.querySelectorAll("[autofocus]")) each.removeAttribute("autofocus");
    old.replaceWith(fresh);
    fresh.querySelectorAll(".card, .scrolls").forEach((each, n) => (each.scrollLeft = scrolled[n] ?? 0));
    if (!focused) return;
    const heir = around.map((each) => successors.get(each)).find(Boolean) ?? fresh;
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
    if (typeof start === "number") heir.setSelectionRange?.(start, end);
  }

  async function update() {
    main.classList.add("updating");
    const response = await fetch(main.dataset.address, {
      headers: { "X-Update": "1" },
      signal: AbortSignal.timeout(60000),
    });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.querySelector("main");
    if (!fresh) throw new Error("not a screen");
    if (pressing || leaving) return; // a click that lost its element would be lost too
    revision = fresh.dataset.revision;
    const [olds, news] = [main, fresh].map((each) => each.querySelectorAll("[data-live]"));
    if (fresh.dataset.screen === main.dataset.screen && olds.length === news.length) {
      olds.forEach((old, n) => swap(old, document.adoptNode(news[n])));
      warn(null);
      document.dispatchEvent(new Event("live-updated"));
    } else if ("posted" in main.dataset && !olds.length) {
      warn(null); // it answers a form, and has no address of its own
    } else if (response.ok && ![...main.querySelectorAll(CONTROLS)].some((each) => edited.has(each))) {
      location.reload();
    } else {
      warn("gone", page.getElementById("problem")?.textContent);
    }
  }

  async function follow() {
    const look = Date.now() - lookedAt > LOOK_EVERY;
    if (look) lookedAt = Date.now();
    const response = await fetch(look ? "/state?look=1" : "/state", { signal: AbortSignal.timeout(8000) });
    if (response.status === 401) return warn("locked");
    const state = await response.json();
    const activity = document.getElementById("activity");
    if (activity.textContent !== state.activity) activity.textContent = state.activity;
    activity.hidden = !state.activity;
    if (state.revision !== revision || (trouble && trouble !== "gone")) await update();
  }

  let timer;
  let busy = false;
  async function tick() {
    if (busy) return;
    clearTimeout(timer);
    busy = true;
    try {
      if (!document.hidden) await follow();
    } catch {
      if (!leaving) warn("lost");
    }
    main.classList.remove("updating");
    busy = false;
    timer = setTimeout(tick, PAUSE);
  }

  // Reloading must not send a form again.
  if ("posted" in main.dataset) history.replaceState(null, "", main.dataset.address);
  timer = setTimeout(tick, revision === null ? 0 : PAUSE);
  document.addEventListener("visibilitychange", tick);
  document.addEventListener("input", (event) => edited.add(event.target));
  document.addEventListener("pointerdown", (event) => (pressing = event.button === 0 && !event.target.matches("select")));
  for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, () => (pressing = false));
  // Leaving cuts a request short. A download also begins so, and then the screen stays.
  addEventListener("beforeunload", () => {
    leaving = true;
    setTimeout(() => (leaving = false), 2000);
  });

  let sent = {};
  addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    const again = sent.form === event.target && sent.by === event.submitter && Date.now() - sent.at < 700;
    // With no server, the browser's own error would take the place of what she has typed.
    if (again || trouble === "lost" || trouble === "locked") event.preventDefault();
    else sent = { form: event.target, by: event.submitter, at: Date.now() };
  });
})();
