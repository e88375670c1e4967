// What a control holds, what state it is in, and how far a list is scrolled.

/** An editor's text. innerText would double its blank lines. */
function editedText(editor) {
  const lines = [""];
  let fresh = true; // nothing is on the last line yet, not even the <br> that keeps an empty one open
  const endLine = () => {
    if (!fresh) lines.push("");
    fresh = true;
  };
  const visit = (node) => {
    if (node.nodeType === Node.TEXT_NODE && node.data) {
      if (
        fresh &&
        /^\s*\n\s*$/.test(node.data) &&
        getComputedStyle(node.parentElement).whiteSpace === "normal"
      )
        return;
      lines[lines.length - 1] += node.data;
      fresh = false;
    } else if (node.localName === "br") {
      lines.push("");
      fresh = true;
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      const { display } = getComputedStyle(node);
      if (display === "none") return;
      if (!display.startsWith("inline")) endLine();
      node.childNodes.forEach(visit);
      if (!display.startsWith("inline")) endLine();
    }
  };
  editor.childNodes.forEach(visit);
  return (fresh ? lines.slice(0, -1) : lines).join("\n").replaceAll("\u00a0", " ");
}

const choicesOf = (select) => [...select.options].filter((option) => !option.matches(":disabled, [hidden]"));

/** Fills in what a control shows and holds. */
function describeControl(node, element) {
  const { role, flags } = node;
  const tag = element.localName;
  const label = tidy([...(element.labels ?? [])].map((each) => textOf(each)).find(hasWords) ?? "");
  if (tag === "input" && role === "button") {
    const stock = { submit: "Submit", reset: "Reset", file: "Choose file" }[element.type] ?? "";
    node.text =
      element.type === "file" ? label || stock : element.type === "image" ? "" : tidy(element.value) || stock;
  } else if (tag !== "button" || TOGGLES.has(role)) {
    node.text = label;
  }
  if (role === "field") {
    node.value = (FIELDS.has(tag) ? element.value : editedText(element)).toWellFormed();
    const hints = ["placeholder", "aria-placeholder", "data-placeholder"].map((name) =>
      attribute(element, name),
    );
    node.hint = FORMATS[element.type] ?? tidy(hints.find(Boolean) ?? "");
    const masked = element.type === "password" || getComputedStyle(element).webkitTextSecurity !== "none";
    if (masked) node.value = "•".repeat([...node.value].length);
    if (masked) flags.push("password");
  } else if (role === "select") {
    node.options = choicesOf(element).map((option) => tidy(option.label));
    node.value = [...element.selectedOptions].map((option) => tidy(option.label)).join(", ");
  } else if (role === "slider") {
    node.value = tag === "input" ? element.value : attribute(element, "aria-valuenow");
  }
  flags.push("tappable", ...statesOf(element));
}

function statesOf(element) {
  const submitter = element.form && ["submit", "image"].includes(element.type);
  const states = {
    disabled: element.matches(":disabled") || element.closest("[aria-disabled=true]"),
    checked: element.checked === true || isTrue(element, "aria-checked") || isTrue(element, "aria-pressed"),
    selected: isTrue(element, "aria-selected") || !["", "false"].includes(attribute(element, "aria-current")),
    expanded: isTrue(element, "aria-expanded") || element.matches("details[open] > summary"),
    focused: element === focusedElement(),
    invalid: isTrue(element, "aria-invalid") || element.matches(":user-invalid") || complaintOf(element),
    submits: submitter || attribute(element, "autocomplete").includes("one-time-code"),
  };
  return Object.keys(states).filter((state) => states[state]);
}

/** What the browser's validation bubble says. It shows at the refused field, which gets the focus. */
function complaintOf(element) {
  return rejected.has(element) && element === focusedElement() ? element.validationMessage : "";
}

/** How far it is scrolled and how far it can be, as [x, y, most x, most y]; null if it cannot scroll. */
function scrollOf(element, style) {
  const [canX, canY] = [style.overflowX, style.overflowY].map((each) => each === "auto" || each === "scroll");
  const mostX = canX ? element.scrollWidth - element.clientWidth : 0;
  const mostY = canY ? element.scrollHeight - element.clientHeight : 0;
  if (mostX < 2 && mostY < 2) return null;
  // A list that starts at its far end, as chats do, counts back from zero.
  const flow = style.display.endsWith("flex") ? style.flexDirection : "";
  const fromRight = (style.direction === "rtl") !== (flow === "row-reverse");
  const x = element.scrollLeft + (fromRight ? mostX : 0);
  const y = element.scrollTop + (flow === "column-reverse" ? mostY : 0);
  return [canX ? x : 0, canY ? y : 0, mostX, mostY];
}

/** The element whose overflow style the viewport takes over. */
function overflowOwner() {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" ? (document.body ?? root) : root;
}

function pageScroll() {
  const { pageLeft, pageTop, width, height } = visualViewport;
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const { overflowX, overflowY, direction } = getComputedStyle(overflowOwner());
  const [canX, canY] = [overflowX, overflowY].map((each) => each !== "hidden" && each !== "clip");
  const mostX = canX ? scrollWidth - width : 0;
  const mostY = canY ? scrollHeight - height : 0;
  if (mostX < 2 && mostY < 2) return null;
  return [canX ? pageLeft + (direction === "rtl" ? mostX : 0) : 0, canY ? pageTop : 0, mostX, mostY];
}

function describeList(node, [x, y, mostX, mostY]) {
  const more = { more_up: y, more_down: mostY - y, more_left: x, more_right: mostX - x };
  node.role = "list";
  node.flags.push(...Object.keys(more).filter((flag) => more[flag] > 1));
  node.offset = round(y * view.scale);
}
