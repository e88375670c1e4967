// The first half of a read: one pass over the document, which stamps all that is rendered and drafts a
// node for what lies in view. Whether something covers it is left to the second half, in read.js.

const LEAVES = new Set([
  ...FIELDS,
  "img",
  "video",
  "audio",
  "progress",
  "meter",
  "iframe",
  "frame",
  "canvas",
]);
const MARKUP = new Set(
  "b i em strong u s code kbd mark sub sup small abbr cite q del ins font bdi".split(" "),
);
const LISTS = new Set(["ul", "ol", "table", "tbody"]);
const COLLECTIONS = new Set([...LISTS, "html", "body", "main", "form", "nav"]);

// What the read under way has gathered besides its tree.
let found = null;

const draft = (element, more) => ({ element, flags: [], children: [], boxes: [], ...more });

/**
 * Adds to `pieces` what the element contributes: nodes, and scraps of text that `assemble` joins up.
 * Returns its box if that is out of view and holds all that is in it.
 */
function walk(element, outer, pieces) {
  const tag = element.localName;
  if (tag === "br") return void pieces.push(BREAK);
  const box = boxOf(element.getBoundingClientRect());
  const away = isAway(box) && tag !== "body";
  if (away && !outer.sentence) return passBy(element, tag, box, outer, pieces);

  const style = getComputedStyle(element);
  if (style.display === "none") return;
  const boxless = style.display === "contents";
  const inline = boxless || style.display === "inline";
  if (away && !inline) return passBy(element, tag, box, { ...outer, sentence: false }, pieces);
  const role = roleOf(element);
  if (Number(style.opacity) < 0.02 && !isOverlaidInput(element, role)) return;
  if (style.pointerEvents === "none" && !outer.control) found.solids.push(makeSolid(element));

  if (tag === "img" && outer.sentence && /^\P{L}*\p{Extended_Pictographic}/u.test(element.alt)) {
    stamp(element, element.alt);
    return void pieces.push({ text: element.alt, source: element, element, ...outer.scrap }); // an emoji
  }

  const inner = enter(element, style, box, outer, role);
  const node = draft(element, { role, box, clip: inner.own, shown: inner.shown });
  const held = [];
  let text = FIELDS.has(tag) ? element.value : "";
  if (!LEAVES.has(tag) && role !== "field" && style.contentVisibility !== "hidden") {
    text = walkChildren(element, style, inner, held);
  }
  if (inner.shown) stamp(element, text);
  node.control = inner.touchable;

  const plain = !node.control && !role && !LEAVES.has(tag) && tag !== "label";
  if (inline && plain && !isErrorMessage(element)) {
    Object.assign(recordOf(element), { control: false, apart: false });
    return void pieces.push(...held);
  }
  node.children = assemble(held, inner);
  if (inline && node.control) node.phrase = held.filter((piece) => piece.source || piece === BREAK);
  node.boxes = (inline ? [...element.getClientRects()].map(boxOf) : [node.box])
    .map((each) => overlap(each, inner.own))
    .filter(isRoomy);
  classify(node, style, inner);
  Object.assign(recordOf(element), { control: node.control, apart: node.control || inner.pinned });
  // What is pinned to the screen does not scroll with the list that it was written in.
  (inner.pinned && !outer.control ? found.pinned : pieces).push(node);
}

/** Out of view, it only needs stamping. A descendant may still be placed in view. */
function passBy(element, tag, box, outer, pieces) {
  const record = recordOf(element);
  if (!found.survey && record.compact === surveys) return box;
  let compact = tag !== "iframe"; // what a frame holds changes unheard
  let text = FIELDS.has(tag) ? element.value : "";
  if (!LEAVES.has(tag)) {
    eachChild(element, (node) => {
      const type = node.nodeType;
      if (type === Node.TEXT_NODE) text += node.data;
      if (type !== Node.ELEMENT_NODE) return;
      const inner = walk(node, outer, pieces);
      if (!inner || !holds(box, inner)) compact = false;
    });
  }
  if (element.checkVisibility(VISIBLE)) {
    stamp(element, text);
    if (tag === "iframe") found.frames.push(draft(element, { clip: [0, 0, 0, 0] }));
  }
  if (!compact) return;
  record.compact = surveys;
  return box;
}

function walkChildren(element, style, inner, held) {
  const children = [];
  let text = "";
  eachChild(element, (node) => {
    if (node.nodeType === Node.TEXT_NODE) text += node.data;
    children.push(node);
  });
  // Of a sentence that is partly in view, the whole is read.
  const worded = /\S/.test(text);
  inner.sentence ||= worded;
  const legible = inner.shown && (!worded || alphaOf(style.color) > 0 || style.backgroundClip === "text");
  const { holder, clip, bare } = inner.scrap;
  for (const node of children) {
    if (node.nodeType === Node.ELEMENT_NODE) walk(node, inner, held);
    else if (node.nodeType === Node.TEXT_NODE && legible)
      held.push({ text: node.data, source: node, element, holder, clip, bare });
  }
  return text;
}

/** A native input made transparent over a styled stand-in is still what takes the touch. */
function isOverlaidInput(element, role) {
  return (
    FIELDS.has(element.localName) &&
    (role !== "field" || element.matches("[type*=date], [autocomplete*=code]"))
  );
}

/** What an element hands down to its children. */
function enter(element, style, box, outer, role) {
  const tag = element.localName;
  const { position, display, cursor } = style;
  const pinned = position === "fixed" && element.offsetParent === null;
  const inline = display === "inline" || display === "contents";
  const own = pinned ? view.clip : position === "absolute" ? outer.placed : outer.clip;
  const clips = !inline && style.overflow !== "visible" && !found.isViewport(element);
  let clip = own;
  if (clips) {
    const [x, y] = [style.overflowX !== "visible", style.overflowY !== "visible"];
    clip = overlap(
      own,
      box.map((edge, i) => ((i % 2 ? y : x) ? edge : own[i])),
    );
  }
  const shown = style.visibility === "visible";
  const pointer = cursor === "pointer";
  const touchable = () => (pointer && !outer.pointer && !outer.control) || reacts(element);
  const eligible =
    shown && !COLLECTIONS.has(tag) && outer.control?.localName !== "button" && role !== "dialog";
  const control = CONTROLS.has(role) || (eligible && !element.control && !outer.labelling && touchable());
  const holder = display === "contents" ? outer.scrap.holder : element;
  return {
    own,
    clip,
    clips,
    placed: position === "static" ? outer.placed : clip, // the clip for what is placed absolutely in it
    pinned,
    shown,
    pointer: pointer && !LISTS.has(tag), // a list's pointer is meant for each of its items
    touchable: shown && control,
    control: CONTROLS.has(role) ? element : outer.control, // the nearest that is one by its markup
    labelling: outer.labelling || (tag === "label" && Boolean(element.control)),
    sentence: inline && outer.sentence,
    scrap: {
      holder,
      clip,
      bare: !inline || (outer.scrap.bare && (MARKUP.has(tag) || display === "contents")),
    },
  };
}

function classify(node, style, inner) {
  const { element } = node;
  const scroll = inner.clips && !LEAVES.has(element.localName) && scrollOf(element, style);
  if (node.control && !CONTROLS.has(node.role) && (scroll || isDelegate(node, inner))) {
    node.control = false;
  }
  if (scroll && !node.control) {
    const list = node.role ? draft(element, { ...node, flags: [] }) : node;
    describeList(list, scroll);
    found.lists.push(element);
    if (list !== node) node.children = [list];
  }
  if (FIELDS.has(element.localName)) found.fields.set(element, node);
  if (node.control && isTrue(element, "aria-invalid"))
    found.errors.push(...referred(element, "aria-errormessage"));
  if (["iframe", "frame"].includes(element.localName) && node.shown) found.frames.push(node);
}

/** It listens on behalf of what it holds: touching the container itself means nothing. */
function isDelegate({ children, box }, { pointer }) {
  const [width, height] = [view.clip[2] - view.clip[0], view.clip[3] - view.clip[1]];
  const vast = (box[2] - box[0]) * (box[3] - box[1]) > 0.5 * width * height;
  const things = leavesOf(children);
  if (things.length && things.every((each) => each.control)) return true;
  if (pointer) return vast && things.length > 3;
  if (vast || things.some((each) => ["field", "list", "dialog"].includes(each.role))) return true;
  const kinds = Map.groupBy(
    children.filter((each) => !each.words),
    (each) => kindOf(each.element),
  );
  return [...kinds].some(([kind, same]) => same.length > 2 || COLLECTIONS.has(kind.split(".")[0]));
}

/** The outermost nodes beneath that are something in themselves. */
function leavesOf(nodes) {
  return nodes.flatMap((node) => (node.words || node.control || node.role ? node : leavesOf(node.children)));
}
