// Geometry and hit-testing. Boxes are [left, top, right, bottom] in this frame's client pixels.

const VISIBLE = { opacityProperty: true, visibilityProperty: true };
const PICTURES = new Set(["img", "video", "canvas", "iframe", "embed", "object"]);
const SPOTS = [
  [0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.12], [0.5, 0.88],
  [0.03, 0.06], [0.97, 0.94], [0.97, 0.06], [0.03, 0.94],
];
const FAINT = 0.1; // a colour with less alpha than this hides nothing

const boxOf = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const isRoomy = (box) => box[2] - box[0] > 1 && box[3] - box[1] > 1;
const holds = (a, b) => a[0] <= b[0] + 1 && a[1] <= b[1] + 1 && a[2] >= b[2] - 1 && a[3] >= b[3] - 1;
const { min, max, round } = Math;
const overlap = (a, b) => [max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])];
const union = (a, b) => [min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])];

// Where this frame lies on the screen: screen = [x, y] + client * scale. `clip` is its part in view.
let view = null;

/** `placed` is what the parent frame made with `placeFrame`, or null for the top frame. */
function setView(placed) {
  hits.clear();
  const { offsetLeft, offsetTop, width, height, scale } = visualViewport;
  view = placed ?? {
    x: -offsetLeft * scale,
    y: -offsetTop * scale,
    scale,
    clip: [offsetLeft, offsetTop, offsetLeft + width, offsetTop + height],
  };
}

/** Out of view. An empty box is not, since it says nothing of where its content lies. */
function isAway(box) {
  const { clip } = view;
  const outside = box[3] <= clip[1] || box[1] >= clip[3] || box[2] <= clip[0] || box[0] >= clip[2];
  return outside && box[2] > box[0] && box[3] > box[1];
}

const toScreen = (x, y) => [round(view.x + x * view.scale), round(view.y + y * view.scale)];
const toClient = ([x, y]) => [(x - view.x) / view.scale, (y - view.y) / view.scale];

function placeFrame(frame, clip) {
  const rect = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const zoom = rect.width / frame.offsetWidth || 1;
  const left = rect.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * zoom;
  const top = rect.top + (frame.clientTop + parseFloat(style.paddingTop)) * zoom;
  const shown = overlap(clip, [left, top, left + frame.clientWidth * zoom, top + frame.clientHeight * zoom]);
  return {
    x: view.x + left * view.scale,
    y: view.y + top * view.scale,
    scale: view.scale * zoom,
    clip: shown.map((edge, i) => (edge - (i % 2 ? top : left)) / zoom),
  };
}

const hits = new Map(); // the answers since the page last had a chance to change

/** The innermost element that a touch there reaches. */
function hitAt(x, y) {
  const key = x * 65537 + y;
  if (!hits.has(key)) hits.set(key, hitTest(x, y));
  return hits.get(key);
}

function hitTest(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowOf(hit));) {
    let inner = root.elementFromPoint(x, y);
    // Slotted text is reported as its host, not as the element that it is drawn in.
    if (inner === hit) inner = root.elementsFromPoint(x, y).find((each) => each.getRootNode() === root);
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

/** Whether a touch on `hit` goes to this element, and not to a control inside it or a layer over it. */
function belongsTo(hit, element) {
  for (let node = hit; node; node = parentOf(node)) {
    if (node === element || (node.localName === "label" && node.control === element)) return true;
    if (records.get(node)?.apart) return false;
  }
  return false;
}

function alphaOf(colour) {
  const found = /(?:^rgba\(.*,|\/)\s*([\d.]+)\)$/.exec(colour);
  return found ? Number(found[1]) : 1;
}

function isPainted(style) {
  const alpha = style.backgroundImage === "none" ? alphaOf(style.backgroundColor) : 1;
  return alpha * style.opacity >= FAINT || style.backdropFilter !== "none";
}

function hides(cover, element) {
  if (!cover.checkVisibility(VISIBLE)) return false;
  if (cover.matches(":modal")) return !isWithin(element, cover);
  if (!isWithin(element, cover) && (PICTURES.has(cover.localName) || isPainted(getComputedStyle(cover))))
    return true;
  return ["::before", "::after"].some((pseudo) => {
    const style = getComputedStyle(cover, pseudo);
    return style.content !== "none" && isPainted(style);
  });
}

/** What hides the element at that point: null if nothing does, and the root if it is not drawn there. */
function coverAt(element, x, y) {
  if (isWithin(hitAt(x, y), element)) return null;
  for (const each of element.getRootNode().elementsFromPoint(x, y)) {
    if (isWithin(each, element)) return null;
    if (hides(each, element)) return each;
  }
  return document.documentElement;
}

/** Points to try, the likeliest first. Each is a whole screen pixel, so the one tested is the one touched. */
function* spotsIn([left, top, right, bottom]) {
  for (const [across, down] of SPOTS) {
    yield toClient(toScreen(left + (right - left) * across, top + (bottom - top) * down));
  }
}

function seenPoint(element, boxes) {
  for (const box of boxes) {
    for (const point of spotsIn(box)) {
      const cover = coverAt(element, ...point);
      if (!cover) return point;
      if (!isWithin(element, cover) && holds(boxOf(cover.getBoundingClientRect()), box)) break;
    }
  }
  return null;
}

function ownPoint(element, boxes) {
  for (const box of boxes) {
    for (const point of spotsIn(box)) if (belongsTo(hitAt(...point), element)) return point;
  }
  return null;
}

/** Hit-testing skips `pointer-events: none`, which an animation overrides unnoticed. Returns the undo. */
function makeSolid(element) {
  const animation = element.animate({ pointerEvents: ["auto", "auto"] }, { duration: Infinity });
  hits.clear();
  return () => {
    animation.cancel();
    hits.clear();
  };
}
