// Tells the driver, once after each read, that the screen may have changed.

const CHANGES = [
  "input", "change", "invalid", "focusin", "focusout", "scroll", "toggle", "load", "readystatechange", "click",
  "transitionend", "transitioncancel", "animationend", "animationcancel",
];
const POLL_MS = 150;

const roots = new Set();
const rejected = new WeakSet(); // fields that failed the browser's own validation
const mutations = new MutationObserver(changed);
let armed = null; // from a read until the first change
let disturbed = true; // since the last read, by more than a scroll
let poll = 0;

function changed(event) {
  disturbed ||= event?.type !== "scroll";
  if (!armed) return;
  armed = null;
  clearInterval(poll);
  globalThis.tapwrightChanged?.("");
}

function watch(root) {
  if (roots.has(root)) return;
  roots.add(root);
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of CHANGES) root.addEventListener(type, changed, { capture: true, passive: true });
  root.addEventListener("invalid", ({ target }) => rejected.add(target), true);
  if (root !== document) return;
  for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, changed);
  document.fonts.addEventListener("loadingdone", changed);
}

function runningAnimations() {
  return [...roots].flatMap((root) => root.getAnimations()).filter((each) => each.playState === "running");
}

/** A script that sets a field fires no event, so the fields and lists in view are polled. */
function arm(elements) {
  for (const root of roots) if (!root.isConnected) roots.delete(root);
  const state = () =>
    [location.href, scrollY, ...elements.map((each) => [each.value, each.checked, each.scrollTop])].join();
  const before = state();
  const moving = runningAnimations();
  for (const animation of moving) animation.addEventListener("finish", changed);
  mutations.takeRecords();
  clearInterval(poll);
  poll = setInterval(() => state() === before || changed(), POLL_MS);
  disturbed = moving.length > 0;
  armed = { isSame: () => !moving.length && state() === before };
}

/** Whether nothing that we can hear of has happened since the last read. */
const isStill = () => Boolean(armed?.isSame()) && !runningAnimations().length;
const hasOnlyScrolled = () => !disturbed && !runningAnimations().length;
