// The tree as it is drawn, through shadow roots and slots, and what is remembered of each element.

const closedRoots = new WeakMap();
const slots = new WeakMap(); // assignedSlot is null under a closed root

addEventListener("tapwright-courier", ({ relatedTarget: courier }) => {
  courier.addEventListener("tapwright-arrived", () => {
    const root = courier.getRootNode();
    closedRoots.set(root.host, root);
  });
});

const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);
const parentOf = (node) => slots.get(node) ?? node.parentElement ?? node.parentNode?.host ?? null;

function eachChild(element, visit) {
  const tag = element.localName;
  const assigned = tag === "slot" ? element.assignedNodes() : null;
  if (assigned?.length) {
    for (const node of assigned) {
      slots.set(node, element);
      visit(node);
    }
  } else if (tag === "details" && !element.open) {
    const summary = element.querySelector(":scope > summary");
    if (summary) visit(summary);
  } else {
    const root = shadowOf(element);
    if (root) watch(root);
    for (let node = (root ?? element).firstChild; node; node = node.nextSibling) visit(node);
  }
}

function isWithin(node, ancestor) {
  while (node && node !== ancestor) node = parentOf(node);
  return Boolean(node);
}

function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}

/** Whether the page has a touch handler on it. Only informer.js can tell. */
function reacts(element) {
  return !element.dispatchEvent(new Event("tapwright-reacts", { cancelable: true, composed: true }));
}

const records = new WeakMap();
const handles = new Map();
const DOCUMENT = Math.random().toString(36).slice(2, 10); // so that no handle fits another document
let surveys = 0;
let stamps = 0; // how many serials were given out
let lastSerial = 0;
let lastHandle = 0;

function beginRead(floor, survey) {
  lastSerial = Math.max(lastSerial, floor, Date.now() * 1000);
  if (survey && ++surveys % 100 === 0) {
    for (const [handle, ref] of handles) if (!ref.deref()) handles.delete(handle);
  }
}

function recordOf(element) {
  let record = records.get(element);
  if (!record) {
    record = {
      serial: 0,
      text: "",
      handle: "",
      control: false,
      apart: false, // a touch on it is not one on what it lies in
      seen: -1, // the last survey at which it was rendered
      compact: -1, // and the last at which it lay out of view with all that is in it
    };
    records.set(element, record);
  }
  return record;
}

/** Note that it is rendered, with this text of its own. */
function stamp(element, text) {
  const record = recordOf(element);
  if (record.text !== text || record.seen < surveys - 1) {
    record.serial = ++lastSerial;
    record.text = text;
    stamps++;
  }
  record.seen = surveys;
}

function handleOf(element) {
  const record = recordOf(element);
  if (!record.handle) handles.set((record.handle = `${DOCUMENT}.${++lastHandle}`), new WeakRef(element));
  return record.handle;
}

function elementOf(handle) {
  const element = handles.get(handle)?.deref();
  return element?.isConnected ? element : null;
}
