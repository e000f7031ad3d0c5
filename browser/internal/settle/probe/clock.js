// Keeps track of the page's timers, so that they can be run early.
/** @param {Probe} probe */ (probe) => {
  const { wrap } = probe;
  const native = {
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    requestAnimationFrame: requestAnimationFrame.bind(window),
    now: performance.now.bind(performance),
    dateNow: Date.now,
    postMessage: MessagePort.prototype.postMessage,
    Promise,
  };
  /** How much time one call of advance covers, in ms. Also one skipped animation frame. */
  const SLICE = 100;

  /** @typedef {{run: () => void, cancel: () => void, due: number, every?: number}} Timer */
  /** @type {Map<number, Timer>} Animation frames have negative keys. */
  const timers = new Map();
  let skipped = 0;
  const now = () => native.now() + skipped;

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
      native.postMessage.call(port2, 0);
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

  trackTimers("setTimeout");
  trackTimers("setInterval");
  trackAnimationFrames();
  trackCancelling("clearTimeout", 1);
  trackCancelling("clearInterval", 1);
  trackCancelling("cancelAnimationFrame", -1);
  wrap(window, "requestIdleCallback", (_, __, [callback]) => {
    return setTimeout(() => {
      const end = native.now() + SLICE / 2;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - native.now()) });
    }, 1);
  });
  wrap(window, "cancelIdleCallback", (_, __, [id]) => clearTimeout(id));
  // Frameworks queue their own work by posting to themselves. The timer stands for that task.
  wrap(MessagePort.prototype, "postMessage", (original, self, args) => {
    timers.set(0, { run: () => timers.delete(0), cancel() {}, due: now() + SLICE / 4 });
    return original.apply(self, args);
  });
  wrap(Date, "now", () => native.dateNow() + Math.floor(skipped));
  wrap(Performance.prototype, "now", now);

  Object.assign(probe, { advance, nextTask, nextFrame });
  probe.hasTimers = () => timers.size > 0;
  probe.dropTimers = () => {
    for (const timer of timers.values()) timer.cancel();
    timers.clear();
  };
};
