// The page's side of each action. A result with `missed` or `refused` means that nothing was done.

const GONE = { missed: "it is no longer on the page" };
const LANDING_MS = 80; // how long after the finger lifts its click may still come
const LONG_PRESS_MS = 400;
const FRAME_MS = 100; // a page that is not drawn runs no animation frames

const refused = (cause, hint = "") => ({ refused: cause, hint });

function isReachable(element, point) {
  const [x, y] = toClient(point);
  if (belongsTo(hitAt(x, y), element)) return true;
  if (recordOf(element).control) return false;
  // Plain words are touched wherever they show, even if the touch goes to what is behind or over them.
  const undo = makeSolid(element);
  const hit = hitAt(x, y);
  const seen = !isWithin(hit, element) ? !coverAt(element, x, y) : belongsTo(hit, element);
  undo();
  return seen;
}

/** Confirms that the point is still the element's. For a frame, says where its document lies. */
function aim(handle, point, placed) {
  const element = elementOf(handle);
  if (!element) return GONE;
  setView(placed);
  if (!isReachable(element, point)) return { missed: "it has moved, or something covers it" };
  const framed = ["iframe", "frame"].includes(element.localName);
  return { scale: view.scale, placed: framed ? placeFrame(element, view.clip) : null };
}

/** Which of these points of a frame nothing in this document covers. */
function uncovered(handle, points, placed) {
  const frame = elementOf(handle);
  setView(placed);
  return points.map((point) => Boolean(frame) && !coverAt(frame, ...toClient(point)));
}

/** Resolves once the page has handled the next touch. The browser makes the click after the touch ends. */
function landing(count, timeout) {
  const over = new AbortController();
  const options = { capture: true, passive: true, signal: over.signal };
  return new Promise((resolve) => {
    addEventListener(count > 1 ? "dblclick" : "click", () => resolve(), options);
    addEventListener("touchend", () => setTimeout(resolve, LANDING_MS), options);
    setTimeout(resolve, timeout);
  }).finally(() => over.abort());
}

/** Injected touches make no long-press gesture, so do as a phone does: a contextmenu event, and no click. */
function expectLongPress(timeout) {
  const options = { capture: true, passive: false, once: true, signal: AbortSignal.timeout(timeout) };
  const press = (event) => {
    const [target] = event.composedPath();
    const { clientX, clientY } = event.touches[0];
    const init = { bubbles: true, cancelable: true, composed: true, pointerType: "touch", clientX, clientY };
    // On the element, for a touch ends there even if it has left the page by then.
    target.addEventListener("touchend", (end) => end.preventDefault(), options);
    setTimeout(() => target.dispatchEvent(new PointerEvent("contextmenu", init)), LONG_PRESS_MS);
  };
  addEventListener("touchstart", press, options);
  return nextFrame(); // by which the browser knows that someone listens
}

function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, FRAME_MS);
  });
}

/** Set from this world, the value bypasses React's record of it, so React sees the change as a person's. */
function announce(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
  return {};
}

function objectionTo(field, text) {
  if (roleOf(field) !== "field")
    return refused("that is not a text field", "Tap it, or name the field itself.");
  if (field.matches(":disabled")) return { missed: "it is disabled" };
  if (field.readOnly) return refused("the field is read-only", "Tap it, and pick from what opens.");
  if (field.maxLength >= 0 && text.length > field.maxLength) {
    return refused(`the field holds at most ${field.maxLength} characters`);
  }
  if (field.localName !== "input") return null;
  if (/[\r\n]/.test(text))
    return refused("the field holds a single line", "Type the text, then press enter.");
  const format = FORMATS[field.type] ?? (field.type === "number" && "a number, such as 12.5");
  if (!format) return null;
  const trial = Object.assign(document.createElement("input"), { type: field.type, value: text });
  return trial.value.toLowerCase() === text.toLowerCase()
    ? null
    : refused(`the field takes ${format}`, `Write it as ${format}.`);
}

/** Focuses a field and selects its text, for the keyboard to replace. A picker is set here and now. */
function beginTyping(handle, text) {
  const field = elementOf(handle);
  const objection = field ? objectionTo(field, text) : GONE;
  if (objection) return objection;
  field.focus({ preventScroll: true });
  if (!isWithin(focusedElement(), field)) return { missed: "it does not take the focus" };
  if (FORMATS[field.type]) {
    field.value = text;
    return announce(field);
  }
  if (field.isContentEditable) getSelection().selectAllChildren(field);
  else field.select();
  return { keyboard: Boolean(text || (field.value ?? field.textContent)) };
}

function choose(handle, choice) {
  const element = elementOf(handle);
  if (!element) return GONE;
  if (element.matches(":disabled")) return { missed: "it is disabled" };
  if (element.localName === "select") {
    const option = choicesOf(element).find((each) => tidy(each.label) === choice);
    if (!option) return { choices: choicesOf(element).map((each) => tidy(each.label)) };
    element.focus({ preventScroll: true });
    if (option.selected) return {};
    option.selected = true;
    return announce(element);
  }
  if (roleOf(element) !== "slider")
    return refused("that is not a list or a slider", "Tap it, then tap the choice.");
  const native = element.localName === "input";
  const limit = (name, usual) => Number(attribute(element, native ? name : `aria-value${name}`) || usual);
  const [least, most, wanted] = [limit("min", 0), limit("max", 100), choice.trim() ? Number(choice) : NaN];
  if (!(wanted >= least && wanted <= most))
    return refused(`the slider takes a number from ${least} to ${most}`);
  element.focus({ preventScroll: true });
  if (!native)
    return focusedElement() === element
      ? { keyboard: true }
      : refused("the slider takes no keys", "Swipe it.");
  const trial = Object.assign(element.cloneNode(), { value: wanted });
  if (trial.valueAsNumber !== wanted)
    return refused(`the slider has no stop at ${wanted}`, `The nearest is ${trial.value}.`);
  element.value = wanted;
  return announce(element);
}

async function sliderValue(handle) {
  await new Promise((resolve) => setTimeout(resolve)); // frameworks draw a task later
  return Number(elementOf(handle)?.getAttribute("aria-valuenow"));
}

async function scrollList(handle, left, top) {
  const list = elementOf(handle);
  if (!list) return GONE;
  const [x, y] = [left / view.scale, top / view.scale];
  if (list === document.documentElement) scrollPage(x, y);
  else list.scrollBy({ left: x, top: y, behavior: "instant" });
  await nextFrame(); // the scroll event comes with it, and a virtual list draws its rows
  return {};
}

/** On a page wider than the screen, the screen also pans within the window, out of scrollBy's reach. */
function scrollPage(x, y) {
  const [left, top] = [visualViewport.pageLeft + x, visualViewport.pageTop + y];
  scrollBy({ left: x, top: y, behavior: "instant" });
  const { pageLeft, pageTop, width, height } = visualViewport;
  if (innerWidth - width < 2 || Math.hypot(left - pageLeft, top - pageTop) < 1) return;
  const { scrollWidth, scrollHeight } = document.scrollingElement;
  const marker = document.createElement("tapwright-marker");
  marker.style.cssText = `position: absolute; width: ${width}px; height: ${height}px;
    left: ${min(left, scrollWidth - width)}px; top: ${min(top, scrollHeight - height)}px`;
  document.documentElement.append(marker);
  marker.scrollIntoView({ block: "start", inline: "start", behavior: "instant" });
  marker.remove();
}

const lastUsed = () => max(lastRead, performance.timeOrigin);

globalThis.tapwright = {
  read, aim, uncovered, landing, expectLongPress, beginTyping, choose, sliderValue, scrollList,
  elementOf, lastUsed,
};
