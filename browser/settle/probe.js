// Runs in every document before the page's own scripts, and among them. It lets
// Picket see what the page is waiting for, and wind its clock forward. A page can
// deceive it, so it only decides when to measure and never what is seen.
(() => {
  const native = {
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    requestAnimationFrame: requestAnimationFrame.bind(window),
    now: performance.now.bind(performance),
    hidden: Object.getOwnPropertyDescriptor(Document.prototype, "hidden")?.get,
    dateNow: Date.now,
    Promise,
  };
  /** How much time one call of advance covers, in ms. Also one skipped animation frame. */
  const SLICE = 100;

  /** @typedef {{run: () => void, cancel: () => void, due: number, every?: number}} Timer */
  /** @type {Map<number, Timer>} Animation frames have negative keys. */
  const timers = new Map();
  let skipped = 0;
  const now = () => native.now() + skipped;

  /**
   * Replaces a method with one that still looks native to the page.
   * @param {any} owner
   * @param {string} name
   * @param {(original: Function, self: any, args: any[]) => any} apply
   */
  function wrap(owner, name, apply) {
    owner[name] = new Proxy(owner[name], { apply });
  }

  /** @param {"setTimeout" | "setInterval"} name */
  function trackTimers(name) {
    wrap(window, name, (original, _, [handler, delay, ...args]) => {
      const wait = Math.max(0, delay | 0);
      const every = name === "setInterval" ? Math.max(wait, 4) : undefined;
      const run = () => {
        if (every) timer.due = now() + every;
        else timers.delete(id);
        if (typeof handler === "function") handler.apply(window, args);
        else native.setTimeout(handler);
      };
      const id = original.call(window, run, wait);
      const timer = { run, cancel: () => native.clearTimeout(id), due: now() + wait, every };
      timers.set(id, timer);
      return id;
    });
  }

  function trackAnimationFrames() {
    const cancel = cancelAnimationFrame.bind(window);
    wrap(window, "requestAnimationFrame", (_, __, [callback]) => {
      const run = () => {
        timers.delete(-id);
        callback(now());
      };
      const id = native.requestAnimationFrame(run);
      timers.set(-id, { run, cancel: () => cancel(id), due: now() + SLICE });
      return id;
    });
  }

  /**
   * @param {string} name
   * @param {number} sign
   */
  function trackCancelling(name, sign) {
    wrap(window, name, (original, _, [id]) => {
      timers.delete(sign * id);
      original.call(window, id);
    });
  }

  /** @returns {Timer | undefined} */
  function nextTimer() {
    let next;
    for (const timer of timers.values()) {
      if (!next || timer.due < next.due) next = timer;
    }
    return next;
  }

  /** In a sandboxed frame no callback ever runs, so none may be waited for. */
  function runsCallbacks() {
    let ran = false;
    const target = new EventTarget();
    target.addEventListener("test", () => (ran = true));
    target.dispatchEvent(new Event("test"));
    return ran;
  }

  /** @type {Probe["nextFrame"]} */
  async function nextFrame() {
    if (!runsCallbacks()) return;
    await new native.Promise((resolve) => {
      native.requestAnimationFrame(() => native.setTimeout(resolve));
      native.setTimeout(resolve, 250); // a frame that is out of view is not drawn
    });
  }

  /** @type {Probe["nextTask"]} */
  async function nextTask() {
    if (!runsCallbacks()) return;
    await new native.Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  }

  /** @type {Probe["advance"]} */
  async function advance(horizon) {
    const started = native.now();
    const skippedBefore = skipped;
    let timer = nextTimer();
    if (!timer || timer.due > now() + horizon) return { ran: false, skipped: 0 };
    const until = Math.max(timer.due, now()) + SLICE;
    while (timer && timer.due < until && native.now() - started < SLICE) {
      skipped += Math.max(0, timer.due - now());
      if (!timer.every) timer.cancel();
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
      await nextTask();
      timer = nextTimer();
    }
    return { ran: true, skipped: skipped - skippedBefore };
  }

  /** @type {Probe} */
  const probe = {
    advance,
    nextTask,
    nextFrame,
    isPainted: () => !native.hidden?.call(document),
    findRoots() {
      for (const root of probe.roots) {
        for (const { shadowRoot } of root.querySelectorAll("*")) {
          if (shadowRoot && !probe.roots.includes(shadowRoot)) probe.roots.push(shadowRoot);
        }
      }
    },
    hasTimers: () => timers.size > 0,
    dropTimers() {
      for (const timer of timers.values()) timer.cancel();
      timers.clear();
    },
    roots: [document],
    observers: new Map(),
    scrollers: new Set(),
    clickable: new Set(),
    silentWorkers: new Set(),
    watchesSizes: false,
    watchesAnimations: false,
    readOnly: false,
    all: (selector) => probe.roots.flatMap((root) => [...root.querySelectorAll(selector)]),
    parentOf: (node) => node.parentElement ?? /** @type {ShadowRoot | null} */ (node.parentNode)?.host ?? null,
    shows: (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
    consentTopic:
      /cookie|consent|gdpr|dsgvo|rgpd|privacy|(personal|your) data|tracking|trackers|our (\d+ )?partners|datenschutz|einwillig|privatsphäre|traceurs|vie privée|données personnelles|privacidad|toestemming|ciasteczk|eväste|kakor|informasjonskaps|çerez|куки|クッキー|쿠키/i,
    tools: {},
  };

  function trackWatchers() {
    wrap(Element.prototype, "attachShadow", (original, self, args) => {
      const root = original.apply(self, args);
      probe.roots.push(root);
      return root;
    });
    wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
      if (args[0] === "scroll" || args[0] === "scrollend") probe.scrollers.add(self ?? window);
      if (args[0] === "click" && self) probe.clickable.add(self);
      if (args[0] === "animationend" || args[0] === "transitionend") probe.watchesAnimations = true;
      return original.apply(self, args);
    });
    const onscroll = Object.getOwnPropertyDescriptor(HTMLElement.prototype, "onscroll") ?? {};
    wrap(onscroll, "set", (original, self, args) => {
      probe.scrollers.add(self);
      original.apply(self, args);
    });
    Object.defineProperty(HTMLElement.prototype, "onscroll", onscroll);
    wrap(ResizeObserver.prototype, "observe", (original, self, args) => {
      probe.watchesSizes = true;
      original.apply(self, args);
    });
    wrap(IntersectionObserver.prototype, "observe", (original, self, args) => {
      original.apply(self, args);
      probe.observers.set(self, (probe.observers.get(self) ?? new Set()).add(args[0]));
    });
    wrap(IntersectionObserver.prototype, "unobserve", (original, self, args) => {
      original.apply(self, args);
      probe.observers.get(self)?.delete(args[0]);
    });
    wrap(IntersectionObserver.prototype, "disconnect", (original, self) => {
      original.call(self);
      probe.observers.delete(self);
    });
  }

  // The tab may be minimised, but the page is to act as it does for a person.
  function seemWatched() {
    for (const [name, value] of Object.entries({ hidden: false, visibilityState: "visible" })) {
      const webkitName = `webkit${name[0].toUpperCase()}${name.slice(1)}`;
      Object.defineProperties(Document.prototype, { [name]: { get: () => value }, [webkitName]: { get: () => value } });
    }
    wrap(Document.prototype, "hasFocus", () => true);
    addEventListener("visibilitychange", (event) => event.stopImmediatePropagation(), true);
  }

  // A site's search index takes longer to build than its page does to load, and
  // shows nothing until there is a query. Any other worker may owe the page text.
  function trackWorkers() {
    window.Worker = new Proxy(Worker, {
      construct(original, args, target) {
        if (/search|lunr/i.test(args[0]) && !location.search) {
          return Object.assign(new EventTarget(), { postMessage() {}, terminate() {} });
        }
        const worker = Reflect.construct(original, args, target);
        probe.silentWorkers.add(worker);
        for (const type of ["message", "error"]) worker.addEventListener(type, () => probe.silentWorkers.delete(worker));
        return worker;
      },
    });
  }

  // The end of a request is not reported until its body has been read.
  function drainReplies() {
    wrap(window, "fetch", (original, _, args) => {
      /** @type {Promise<Response>} */
      const reply = original.apply(window, args);
      reply.then((response) => response.clone().body?.pipeTo(new WritableStream())).catch(() => {});
      return reply;
    });
  }

  // None of these changes what is seen. They stall a read, outlive it, or send
  // traffic that a browser started without Picket's flags would not proxy.
  function removeDistractions() {
    for (const name of ["alert", "print"]) wrap(window, name, () => undefined);
    for (const name of ["open", "prompt"]) wrap(window, name, () => null);
    wrap(window, "confirm", () => false);
    for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
      Reflect.deleteProperty(window, name);
    }
    Reflect.deleteProperty(Navigator.prototype, "serviceWorker");
    wrap(WebSocket.prototype, "send", (original, self, args) => probe.readOnly || original.apply(self, args));
  }

  trackTimers("setTimeout");
  trackTimers("setInterval");
  trackAnimationFrames();
  trackCancelling("clearTimeout", 1);
  trackCancelling("clearInterval", 1);
  trackCancelling("cancelAnimationFrame", -1);
  wrap(Date, "now", () => native.dateNow() + Math.floor(skipped));
  wrap(Performance.prototype, "now", now);
  trackWatchers();
  trackWorkers();
  seemWatched();
  drainReplies();
  removeDistractions();
  Object.defineProperty(window, "__picket", { value: probe });
})();
