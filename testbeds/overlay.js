// What the proxy adds to each page. It follows the proxy's orders, which may change while the page lives.
//   trick: {name, event, on, ...options} is played once, at that event on that CSS selector.
//          The event "shown" is the first sight of it.
//   noise: {poll, analytics, status, tick}: the seconds of a long poll, where analytics go and how they fail,
//          and the seconds between ticks of a clock.
async (orders, elsewhere) => {
  let spell; // aborted when the orders change, which undoes all that they did

  const undo = (action) => spell.signal.addEventListener("abort", action);
  const listen = (event, action) =>
    addEventListener(event, action, { capture: true, passive: false, signal: spell.signal });
  const every = (seconds, action) => {
    const timer = setInterval(action, seconds * 1000);
    undo(() => clearInterval(timer));
  };
  const add = (parent, tag, style, text = "") => {
    const element = Object.assign(document.createElement(tag), { textContent: text });
    element.style.cssText = style;
    parent.append(element);
    undo(() => element.remove());
    return element;
  };
  const layer = (style, tag = "div") =>
    add(document.body, tag, `position:fixed;z-index:99999;font:16px sans-serif;color:#111;${style}`);
  const notice = (parent, text, button, action) => {
    add(parent, "p", "margin:8px;color:inherit", text);
    add(parent, "button", "margin:8px;padding:8px 16px", button).onclick = action;
  };
  const stop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const tricks = {
    swallow: (_, event) => stop(event),
    popup({ title, button, swallows }, event) {
      if (swallows) stop(event);
      const shade = layer("inset:0;background:#0008;display:grid;place-items:center");
      const box = add(shade, "div", "background:#fff;padding:24px;border-radius:12px");
      box.role = "dialog";
      notice(box, title, button, () => shade.remove());
    },
    banner({ over, seconds }) {
      const { top, height } = document.querySelector(over).getBoundingClientRect();
      const bar = layer(`left:0;right:0;top:${top - 8}px;height:${height + 16}px;background:#ffd;display:flex`);
      notice(bar, "This site uses cookies", "Dismiss", () => bar.remove());
      setTimeout(() => bar.remove(), seconds * 1000);
    },
    slide({ target, seconds }) {
      const frames = { transform: ["translateX(-240px)", "none"] };
      document.querySelector(target).animate(frames, seconds * 1000);
    },
    drop({ count }, { target }) {
      target.value = target.value.slice(count);
    },
    crash() {
      document.body.replaceChildren();
      const page = layer("inset:0;background:#fff;padding:40px");
      notice(page, "Something went wrong", "Reload", () => location.replace(location.href));
    },
    draw({ on }) {
      const canvas = layer("inset:0;width:100vw;height:100vh;background:#fff", "canvas");
      const pen = Object.assign(canvas, { width: innerWidth, height: innerHeight }).getContext("2d");
      pen.font = "13px sans-serif";
      pen.fillText(document.querySelector(on).innerText, 8, 120, innerWidth - 16);
    },
  };

  function arm({ trick, serial }) {
    const play = (event) => {
      if (localStorage.played === serial) return;
      localStorage.played = serial;
      navigator.sendBeacon(`/_/struck/${serial}`);
      tricks[trick.name](trick, event);
    };
    if (trick.event === "shown") {
      const look = () => document.querySelector(trick.on) && play();
      look();
      every(0.02, look);
    } else {
      listen(trick.event, (event) => event.target.closest?.(trick.on) && play(event));
    }
  }

  async function makeNoise({ poll, analytics, tick }) {
    const { signal } = spell;
    const corner = layer("right:4px;top:140px;font-size:11px;pointer-events:none;display:flex;gap:4px");
    const spinner = add(corner, "span", "width:10px;height:10px;border:2px dotted;border-radius:50%");
    spinner.role = "progressbar";
    spinner.animate({ rotate: ["0turn", "1turn"] }, { duration: 1000, iterations: Infinity, easing: "steps(4)" });
    const clock = add(corner, "span", "");
    const show = () => (clock.textContent = new Date().toLocaleTimeString("en-GB"));
    show();
    every(tick, show);

    const report = (event) => {
      for (const origin of ["", elsewhere]) {
        fetch(origin + analytics, { method: "POST", body: event?.type }).catch(() => {});
      }
    };
    listen("click", report);
    every(1.5, report);
    while (!signal.aborted) await fetch("/updates", { signal }).catch(() => pause(poll));
  }

  const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));

  await new Promise((resume) => addEventListener("DOMContentLoaded", resume));
  for (;;) {
    spell = new AbortController();
    if (orders.trick) arm(orders);
    if (orders.noise) makeNoise(orders.noise);
    const { serial } = orders;
    while (orders.serial === serial) orders = await (await fetch(`/_/orders/${serial}`)).json();
    spell.abort();
  }
}
