// What one element is, and what it is called.

const ARIA_ROLES = new Map(Object.entries({
  button: "button", menuitem: "button", combobox: "button", link: "link", tab: "tab", slider: "slider",
  checkbox: "checkbox", menuitemcheckbox: "checkbox", switch: "switch", radio: "radio", menuitemradio: "radio",
  option: "option", treeitem: "option", dialog: "dialog", alertdialog: "dialog", alert: "alert",
  heading: "heading", img: "image",
}));
const TAG_ROLES = new Map(Object.entries({
  button: "button", summary: "button", select: "select", textarea: "field", dialog: "dialog",
  img: "image", svg: "image", video: "image", progress: "image", meter: "image", canvas: "canvas",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
}));
const INPUT_ROLES = {
  checkbox: "checkbox", radio: "radio", range: "slider",
  button: "button", submit: "button", reset: "button", image: "button", file: "button",
};
const FORMATS = {
  date: "YYYY-MM-DD", time: "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM", month: "YYYY-MM", week: "YYYY-Www",
  color: "#rrggbb",
};
const TOGGLES = new Set(["checkbox", "radio", "switch"]);
const CONTROLS = new Set([...TOGGLES, "button", "link", "field", "select", "slider", "tab", "option"]);
const FIELDS = new Set(["input", "textarea", "select"]);
const UNSPOKEN = new Set(["script", "style", "template", "noscript", "select", "textarea"]);
const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article], .card";
const STATE_CLASS =
  /\d|^(is|has)-|active|selected|current|focus|hover|open|checked|unread|^(odd|even|first|last)$/;
const GENERATED_ID = /[0-9a-f]{8}-[0-9a-f]{4}|[:«_]r_?[0-9a-z]+[:»_]$/; // differs from one visit to the next
const ERROR_WORDS = /\b(errors?|errorlist|errornote|invalid|alert danger)\b/;
const NOT_ERROR_WORDS = /\b(no errors?|error boundary)\b/;
const FILLER = new Set(
  `icon icons ico btn button fa fas far fab fw bi mdi glyphicon material outlined outline solid regular lucide
   svg img image png ui js css sm md lg xl xs primary secondary default small large wrapper container inner
   flex inline block items center justify cursor pointer rounded full text bg relative absolute`.split(/\s+/),
);

const attribute = (element, name) => element.getAttribute(name) ?? "";
const isTrue = (element, name) => element.getAttribute(name) === "true";
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);
const tidy = (text) =>
  text
    .replace(/[\p{Co}\u200b\u00ad]/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .toWellFormed();
const wordsIn = (name) =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
const isEditor = (element) => element.isContentEditable && !element.parentElement?.isContentEditable;

function roleOf(element) {
  const tag = element.localName;
  const declared = ARIA_ROLES.get(attribute(element, "role"));
  if (tag === "input") {
    const native = INPUT_ROLES[element.type] ?? "field";
    return native === "checkbox" && declared === "switch" ? declared : native;
  }
  if (FIELDS.has(tag)) return TAG_ROLES.get(tag);
  if (isEditor(element)) return "field";
  if (declared) return declared;
  if (tag === "a" && element.hasAttribute("href")) return "link";
  return TAG_ROLES.get(tag) ?? (isTrue(element, "aria-modal") ? "dialog" : undefined);
}

/** The words inside it, for a name. `all` takes hidden ones too, as aria-labelledby does. */
function textOf(element, all = false) {
  let text = "";
  eachChild(element, (node) => {
    if (node.nodeType === Node.TEXT_NODE) text += node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || UNSPOKEN.has(node.localName)) return;
    const { display } = getComputedStyle(node);
    const gap = display === "inline" && node.localName !== "br" ? "" : " ";
    if (all || display !== "none") text += gap + textOf(node, all) + gap;
  });
  return text;
}

function referred(element, name) {
  const ids = element.getAttribute(name)?.split(/\s+/) ?? [];
  return ids.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
}

function accessibleName(element) {
  const labels = referred(element, "aria-labelledby").map((label) => textOf(label, true));
  const drawn = element.localName === "svg" ? element.querySelector("title")?.textContent : "";
  const given = attribute(element, "aria-label") || attribute(element, "alt") || drawn;
  return tidy(labels.join(" ") || given || attribute(element, "title"));
}

/** A name for a control that shows no words: that of its icon, its hidden text, or its markup's own. */
function iconName(element) {
  const parts = [element, ...element.querySelectorAll("*")].slice(0, 8);
  const named = parts.map(accessibleName).find(Boolean) ?? "";
  const hidden = tidy(textOf(element));
  if (named || hasWords(hidden)) return named || hidden;
  const telling = (name) => wordsIn(name).filter((word) => word.length > 1 && !FILLER.has(word));
  const guesses = [iconClues, markupClues, fileClues].flatMap((clues) => parts.flatMap(clues).map(telling));
  return [...new Set(guesses.find((words) => words.length))].slice(0, 4).join(" ");
}

function iconClues(element) {
  const icons = [...element.classList].filter((name) => /icon|^(fa|bi|mdi|lucide)-/i.test(name));
  const sprite = element.localName === "use" ? element.href.baseVal.split("#").pop() : "";
  return [attribute(element, "data-icon"), sprite, icons.join(" ")];
}

function markupClues(element) {
  const classes = [...element.classList].filter((name) => !STATE_CLASS.test(name) && !name.includes(":"));
  return [idOf(element), classes.join(" ")];
}

function fileClues(element) {
  const { backgroundImage, content } = getComputedStyle(element);
  const sources = [attribute(element, "src"), backgroundImage, content].filter(
    (each) => !each.includes("data:"),
  );
  return sources.map((source) => /([\w-]+)\.(svg|png|gif|jpe?g|webp)\b/.exec(source)?.[1] ?? "");
}

function idOf(element) {
  const name = FIELDS.has(element.localName) ? attribute(element, "name") : "";
  const id = attribute(element, "id");
  return (GENERATED_ID.test(id) ? "" : id) || attribute(element, "data-testid") || name;
}

function kindOf(element) {
  const stable = attribute(element, "class")
    .split(/\s+/)
    .find((name) => name && !STATE_CLASS.test(name));
  return stable ? `${element.localName}.${stable}` : element.localName;
}

/** Its markup calls it an error message. A wrapper that also holds the field is not one. */
function isErrorMessage(element) {
  const names = `${attribute(element, "class")} ${attribute(element, "id")}`;
  if (!/error|invalid|danger/i.test(names) || element === document.body) return false;
  const words = wordsIn(names.replace(/\S*:\S*/g, "")).join(" ");
  return (
    ERROR_WORDS.test(words) &&
    !NOT_ERROR_WORDS.test(words) &&
    !element.querySelector("input, select, textarea")
  );
}
