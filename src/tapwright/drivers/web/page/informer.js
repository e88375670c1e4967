// Runs among the page's own scripts, to tell the reader what its isolated world cannot see: which
// elements have handlers, and what is inside closed shadow roots. The two talk through DOM events.
(() => {
  const installed = Symbol.for("tapwright");
  if (window[installed]) return;
  Object.defineProperty(window, installed, { value: true });

  // Taken now, before the page can replace them. DevTools lends getEventListeners to this script.
  const listenersOf = getEventListeners;
  const { apply, ownKeys } = Reflect;
  const { startsWith } = String.prototype;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const { preventDefault, composedPath } = Event.prototype;
  const { appendChild, removeChild } = Node.prototype;
  const { createComment } = Document.prototype;
  const { attachShadow, matches } = Element.prototype;
  const Signal = FocusEvent;

  const TOUCHES = [
    "click",
    "dblclick",
    "contextmenu",
    "mousedown",
    "mouseup",
    "pointerdown",
    "pointerup",
    "touchend",
  ];
  // Vue adds listeners. Svelte, Solid and React listen at the root, and keep handlers on the element.
  const PROPERTIES = ["__click", "$$click"];
  const PROPS = ["onClick", "onDoubleClick", "onMouseDown", "onPointerDown", "onPointerUp", "onTouchEnd"];

  function reacts(element) {
    const listeners = listenersOf(element);
    if (listeners.animationiteration && listeners.dragexit) return false; // React's root listens to everything
    for (let i = 0; i < TOUCHES.length; i++) if (listeners[TOUCHES[i]]) return !delegates(element);
    for (let i = 0; i < PROPERTIES.length; i++) if (element[PROPERTIES[i]]) return true;
    return hasReactHandler(element) || isDelegatedTo(element);
  }

  function hasReactHandler(element) {
    const keys = ownKeys(element);
    for (let i = 0; i < keys.length; i++) {
      if (typeof keys[i] !== "string" || !apply(startsWith, keys[i], ["__reactProps$"])) continue;
      for (let j = 0; j < PROPS.length; j++) if (element[keys[i]][PROPS[j]]) return true;
    }
    return false;
  }

  const jQueryClicks = (node) => (window.jQuery ?? window.$)?._data?.(node, "events")?.click;

  function delegates(element) {
    const clicks = jQueryClicks(element);
    return clicks?.length > 0 && clicks.delegateCount === clicks.length;
  }

  function isDelegatedTo(element) {
    if (!(window.jQuery ?? window.$)?._data) return false;
    for (let node = element.parentNode; node; node = node.parentNode) {
      const clicks = jQueryClicks(node);
      for (let i = 0; i < clicks?.delegateCount; i++) {
        try {
          if (apply(matches, element, [clicks[i].selector])) return true;
        } catch {
          // One of jQuery's own selectors, which CSS does not know.
        }
      }
    }
    return false;
  }

  function answer(event) {
    if (reacts(apply(composedPath, event, [])[0])) apply(preventDefault, event, []);
  }
  const listen = (root) => apply(addEventListener, root, ["tapwright-reacts", answer, true]);
  listen(window);
  // document.open() erases every listener.
  new MutationObserver(() => listen(window)).observe(document, { childList: true });

  // No event may carry a closed root, so the reader is handed a node that is then put inside one.
  Element.prototype.attachShadow = new Proxy(attachShadow, {
    apply(target, host, options) {
      const root = apply(target, host, options);
      if (root.mode === "closed") {
        const courier = apply(createComment, document, [""]);
        apply(dispatchEvent, window, [new Signal("tapwright-courier", { relatedTarget: courier })]);
        apply(appendChild, root, [courier]);
        apply(dispatchEvent, courier, [new Signal("tapwright-arrived")]);
        apply(removeChild, root, [courier]);
        listen(root);
      }
      return root;
    },
  });
})();
