// The second half of a read: keep the drafts that a person can see, and write them out in the
// screen's coordinates, in the shape of perception/dom.py.

const FRESH_MS = 200; // few changes go unheard, such as an edited style rule; none does for longer

let lastRead = 0;
let lastSurvey = 0;
let editions = 0;
let latest = { edition: "", content: "" };

/** `known` is the `edition` of the caller's last read. Gives null if that one still stands. */
function read(placed, floor, known) {
  if (known === latest.edition && Date.now() - lastRead < FRESH_MS && isStill()) return null;
  const result = readAfresh(placed, floor);
  lastRead = Date.now();
  const content = JSON.stringify([result, stamps]);
  if (content !== latest.content) latest = { edition: `${DOCUMENT}.${++editions}`, content };
  return known === latest.edition ? null : { ...result, edition: latest.edition, serial: lastSerial };
}

function readAfresh(placed, floor) {
  // A survey goes through the whole document. Just after one, a scroll leaves most of it as it was.
  const survey = Date.now() - lastSurvey >= FRESH_MS || !hasOnlyScrolled();
  setView(placed);
  beginRead(floor, survey);
  watch(document);
  const root = document.documentElement;
  const owner = root && overflowOwner();
  const isViewport = (element) => element === root || element === owner;
  found = {
    survey, isViewport, solids: [], pinned: [], frames: [], lists: [], errors: [], fields: new Map(),
  };
  let drafts;
  try {
    drafts = root ? draftPage(root) : [];
    drafts.forEach(look);
  } finally {
    for (const undo of found.solids) undo();
  }
  const nodes = drafts.flatMap(settle).map(written);
  const frames = found.frames.map(({ element, clip }) => [handleOf(element), placeFrame(element, clip)]);
  arm([...found.fields.keys(), ...found.lists]);
  found = null;
  if (survey) lastSurvey = Date.now();
  const { width, height, scale } = visualViewport;
  const size = [round(width * scale), round(height * scale)];
  return { nodes, frames, size, url: location.href, loading: isLoading() };
}

function isLoading() {
  if (document.readyState !== "interactive") return document.readyState === "loading";
  const sheets = document.querySelectorAll("head > link[rel=stylesheet][href]:not([disabled])");
  return [...sheets].some((link) => !link.sheet);
}

function draftPage(root) {
  const { clip } = view;
  const outer = { clip, placed: clip, scrap: { holder: root, clip, bare: true } };
  const page = draft(root, { box: clip, clip, boxes: [clip].filter(isRoomy), shown: true });
  const pieces = [];
  walk(document.body ?? root, outer, pieces);
  page.children = assemble(pieces, outer);
  const scroll = pageScroll();
  if (scroll) describeList(page, scroll);
  const isHeader = ({ box }) => box[3] < (clip[1] + clip[3]) / 2;
  return [...found.pinned.filter(isHeader), page, ...found.pinned.filter((each) => !isHeader(each))];
}

/** Finds a point at which each thing shows. A container shows if something in it does. */
function look(node) {
  const filled = node.children.filter(look).length > 0;
  const { element, role } = node;
  const pictured =
    role === "canvas" || (role === "image" && accessibleName(element)) || found.frames.includes(node);
  if (node.shown && (node.words || node.control || pictured || (role === "list" && !filled))) {
    node.point = role === "list" ? ownPoint(element, node.boxes) : seenPoint(element, node.boxes);
  }
  return filled || node.point;
}

/** The nodes that a draft comes to: none, itself, or what it only wraps. */
function settle(node) {
  const { element } = node;
  node.children = node.children.flatMap(settle);
  if (!node.point && !node.children.length) return [];
  if (node.words) return node.point && node.text ? [node] : node.children;
  if (element.localName === "label" && element.control) return settleLabel(node);
  if (node.control) return settleControl(node, element);
  if (found.frames.includes(node)) return [Object.assign(node, { frame: true })];
  if (node.role === "image" && node.children.length) node.role = undefined;
  if (node.role === "heading") {
    for (const text of textsIn(node)) text.role = "heading";
    node.role = undefined;
  }
  if (found.errors.includes(element) || isErrorMessage(element)) {
    for (const text of textsIn(node)) text.flags.push("invalid");
  }
  if (node.role && node.role !== "alert") node.description = accessibleName(element);
  return settleContainer(node);
}

const textsIn = (node) =>
  node.children.flatMap((each) => (each.words ? each : each.control ? [] : textsIn(each)));

function settleContainer(node) {
  const { element, children } = node;
  const [only] = children.length === 1 ? children : [];
  if (!node.role && element.matches(ROWS) && !only?.control && !only?.flags.includes("row"))
    node.flags.push("row");
  if (only && !node.role && !node.flags.length) {
    // A wrapper gives way, but it is the one that repeats, and may be the one with the id.
    only.kind = kindOf(element);
    if (only.words && !idOf(only.element) && !node.element.matches("html, body")) only.id ||= idOf(element);
    return [only];
  }
  // A touch meant for a row goes to its plain words, where it sets off none of the row's controls.
  const words = node.role === "list" ? null : textsIn(node)[0];
  if (words) [node.point, node.target] = [words.point, words.element];
  else node.point ??= ownPoint(element, node.boxes);
  return [node];
}

/** A label's words name its control. Where only the label shows, it stands in for a toggle. */
function settleLabel(node) {
  const { control } = node.element;
  const role = roleOf(control);
  const shows = found.fields.get(control)?.point;
  if (!shows && !TOGGLES.has(role) && control.type !== "file") return settleContainer(node);
  const others = (each) => (each.control || each.role === "alert" ? each : each.children.flatMap(others));
  const rest = node.children.flatMap(others);
  if (shows) return rest;
  Object.assign(recordOf(node.element), { control: true, apart: true });
  return settleControl(Object.assign(node, { role, control: true, children: rest }), control);
}

function settleControl(node, source) {
  const { element } = node;
  if (!CONTROLS.has(node.role)) node.role = undefined;
  describeControl(node, source);
  if (!node.point || !belongsTo(hitAt(...node.point), element)) {
    const own = ownPoint(element, [...node.boxes, ...textsIn(node).flatMap((text) => text.boxes)]);
    if (!own && node.children.some((each) => each.control)) return node.children;
    // In plain view and yet out of reach: it ignores touches, or something transparent takes them.
    if (!own) node.flags.push("disabled");
    node.point = own ?? node.point;
  }
  takeCaption(node);
  node.description = accessibleName(source);
  const wordless = !hasWords(node.text ?? "") && !textsIn(node).some((text) => hasWords(text.text));
  if (wordless && !node.description && (!node.role || ["button", "link", "tab"].includes(node.role))) {
    node.description = iconName(element);
    node.children = node.children.filter((each) => each.role !== "image");
    if (!node.role && !node.description && !node.text && !node.children.length && isBackdrop(node)) return [];
  }
  if (element.matches(ROWS)) node.flags.push("row");
  const complaint = complaintOf(source);
  if (!complaint) return [node];
  return [node, draft(element, { ...node, role: "alert", text: complaint, flags: ["invalid"], ...BUBBLE })];
}

const BUBBLE = {
  control: false,
  description: "",
  value: undefined,
  hint: "",
  options: undefined,
  id: "",
  children: [],
};

const isBackdrop = ({ box }) => box[2] - box[0] >= (view.clip[2] - view.clip[0]) * 0.9;

/** One line of words in a button, or one text in any control, is the control's own text. */
function takeCaption(node) {
  const texts = textsIn(node);
  if (!texts.length || leavesOf(node.children).some((each) => each.control || each.children.length)) return;
  const oneLine = texts.every(({ box }) => box[1] < texts[0].box[3] && box[3] > texts[0].box[1]);
  if (texts.length > 1 && !(oneLine && node.element.localName === "button")) return;
  node.text ||= texts.map((each) => each.text).join(" ");
  node.serial = max(recordOf(node.element).serial, ...texts.map((each) => each.serial));
  node.children = [];
}

function written(node) {
  const { element, role, text, description, value, hint, options, offset, flags, frame } = node;
  const children = node.children.map(written);
  const boxes = node.boxes.length ? node.boxes : node.children.map((child) => child.shownBox);
  const box = (node.shownBox = boxes.reduce(union, boxes[0] ?? node.box));
  // A row that is wider than its list is never whole from side to side, so only its height counts.
  const whole = children.length && !node.words ? [box[0], node.box[1], box[2], node.box[3]] : node.box;
  if (role !== "list" && !holds(node.clip, whole)) flags.push("clipped");
  return {
    bounds: [...toScreen(box[0], box[1]), ...toScreen(box[2], box[3])],
    point: node.point ? toScreen(...node.point) : undefined,
    id: node.id ?? idOf(element),
    kind: node.kind ?? kindOf(element),
    serial: node.serial ?? recordOf(element).serial,
    handle: handleOf(node.target ?? element),
    role, text, description, value, hint, options, offset, flags, frame, children,
  };
}
