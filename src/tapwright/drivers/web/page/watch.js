// Tells the driver, once after each read, that the screen may have changed.

const CHANGES = [
  "input", "change", "invalid", "focusin", "focusout", "scroll", "toggle", "load",
  "transitionend", "transitioncancel", "animationend", "animationcancel", "readystatechange",
]; // prettier-ignore
const POLL_MS = 150;

const watched = new WeakSet();
const rejected = new WeakSet(); // fields that failed the browser's own validation
const mutations = new MutationObserver(changed);
let armed = false;
let poll = 0;

function changed() {
  if (!armed) return;
  armed = false;
  clearInterval(poll);
  globalThis.tapwrightChanged?.("");
}

function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of CHANGES) root.addEventListener(type, changed, { capture: true, passive: true });
  root.addEventListener("invalid", ({ target }) => rejected.add(target), true);
  if (root !== document) return;
  for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, changed);
}

/** A script that sets a field fires no event, so the fields in view are polled. */
function arm(fields) {
  const state = () => fields.map((field) => `${field.value} ${field.checked}`).join();
  const before = state();
  const moving = document.getAnimations().filter((each) => each.playState === "running");
  const finite = moving.filter((each) => each.effect?.getComputedTiming().endTime < Infinity);
  for (const animation of finite) animation.addEventListener("finish", changed);
  mutations.takeRecords();
  clearInterval(poll);
  if (fields.length) poll = setInterval(() => state() === before || changed(), POLL_MS);
  armed = true;
}
