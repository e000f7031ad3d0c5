// Keeps track of the page's timers, so that they can be run early.
/** @param {Probe} probe */ (probe) => {
  const { wrap, now } = probe;
  const native = {
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    requestAnimationFrame: requestAnimationFrame.bind(window),
    cancelAnimationFrame: cancelAnimationFrame.bind(window),
    queueMicrotask: queueMicrotask.bind(window),
    postMessage: MessagePort.prototype.postMessage,
    Promise,
  };
  /** How much time one call of advance covers, in ms. Also one skipped animation frame. */
  const SLICE = 100;
  /** The mean wait for the next frame, in ms. */
  const MOMENT = 8;
  /** A timer of at least this many ms is no step of an animation. */
  const SLOW = 1000;
  const WRITES_TEXT = /textContent|inner(Text|HTML)|insertAdjacent|replaceChildren|\.(append|appendChild|prepend|text|html)\(|\.hidden\b/;
  probe.writesText = (callback) => WRITES_TEXT.test(String(callback));

  /**
   * @typedef {object} Timer
   * @property {() => void} run
   * @property {() => void} cancel
   * @property {number} due on the page's clock
   * @property {number} wait
   * @property {number} step the one that caused it
   * @property {number} [armed] how much had been skipped when the browser was given it
   * @property {boolean} [repeats]
   * @property {unknown} [handler]
   */
  /** @type {Map<number, Timer>} Animation frames have negative keys. */
  const timers = new Map();

  // Time is skipped only for the timers that an agent's latest step caused. A read has one step.
  let step = 0;
  /** @type {number | undefined} The step of the timer whose callback is running. */
  let running;
  const cause = () => running ?? step;
  const isCaused = (/** @type {Timer} */ timer) => timer.step === step;
  probe.beginStep = () => void step++;

  /**
   * As a microtask, a callback has none of the probe's functions on its stack.
   * @param {Function} callback
   * @param {unknown[]} args
   * @param {number} from its step
   */
  function callBack(callback, args, from) {
    running = from;
    native.queueMicrotask(Function.prototype.bind.call(callback, window, ...args));
    // What awaits the timer goes on within a few microtasks.
    let left = 4;
    const finish = () => (left-- > 0 ? native.queueMicrotask(finish) : (running = undefined));
    native.queueMicrotask(finish);
  }

  /** @param {"setTimeout" | "setInterval"} name */
  function trackTimers(name) {
    const repeats = name === "setInterval";
    wrap(window, name, (original, _, [handler, delay, ...args]) => {
      const wait = Math.max(repeats ? 4 : 0, delay | 0);
      const run = () => {
        if (repeats) timer.due = now() + wait;
        else timers.delete(id);
        if (typeof handler === "function") callBack(handler, args, timer.step);
        else native.setTimeout(handler);
      };
      // An interval that has been run early must not come round again by the real clock as well.
      const id = original([() => (!repeats || timer.due - now() < wait / 2) && run(), wait]);
      /** @type {Timer} */
      const timer = { run, cancel: () => native.clearTimeout(id), due: now() + wait, wait, repeats, handler, step: cause(), armed: probe.skipped };
      timers.set(id, timer);
      return id;
    });
  }

  wrap(window, "requestAnimationFrame", (original, _, [callback]) => {
    if (typeof callback !== "function") return original();
    const from = cause();
    const run = () => {
      timers.delete(-id);
      callBack(callback, [now()], from);
    };
    const id = native.requestAnimationFrame(run);
    timers.set(-id, { run, cancel: () => native.cancelAnimationFrame(id), due: now() + SLICE, wait: SLICE, step: from });
    return id;
  });

  /**
   * @param {string} name
   * @param {number} sign
   */
  function trackCancelling(name, sign) {
    wrap(window, name, (original, _, [id]) => {
      timers.delete(sign * id);
      original();
    });
  }

  /** @param {(timer: Timer) => boolean} [counts] */
  function nextTimer(counts = () => true) {
    let next;
    for (const timer of timers.values()) {
      if ((!next || timer.due < next.due) && counts(timer)) next = timer;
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

  probe.nextFrame = async () => {
    if (!runsCallbacks()) return;
    await new native.Promise((resolve) => {
      native.requestAnimationFrame(() => native.setTimeout(resolve));
      native.setTimeout(resolve, 250); // a frame that is out of view is not drawn
    });
  };

  probe.nextMoment = async () => {
    if (!runsCallbacks()) return;
    await new native.Promise((resolve) => native.setTimeout(() => native.setTimeout(resolve), MOMENT));
  };

  probe.nextTask = async () => {
    if (!runsCallbacks()) return;
    await new native.Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      native.postMessage.call(port2, 0);
    });
  };

  /** @param {Timer} timer */
  function runEarly(timer) {
    if (!timer.repeats) timer.cancel();
    timer.run();
  }

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let alarm;
  /** Runs the next timer on time if the browser, which knows nothing of a skip, would run it late. */
  function setAlarm() {
    native.clearTimeout(alarm);
    const next = nextTimer((timer) => (timer.armed ?? Infinity) < probe.skipped);
    if (!next) return;
    alarm = native.setTimeout(() => {
      const first = nextTimer((timer) => timer.armed !== undefined);
      if (first && first.due <= now() + 1) runEarly(first);
      setAlarm();
    }, next.due - now());
  }
  const skipClock = probe.skipTo;
  probe.skipTo = (skipped) => {
    skipClock(skipped);
    // Whoever skips runs the timers that are then due, and first waits for any request that one starts.
    native.clearTimeout(alarm);
    alarm = native.setTimeout(setAlarm, SLICE);
  };

  probe.advance = async (horizon) => {
    if ((nextTimer(isCaused)?.due ?? Infinity) > now() + horizon) return false;
    const realEnd = now() - probe.skipped + SLICE;
    const until = now() + Math.min(horizon, SLICE);
    let ran = false;
    for (let timer; (timer = nextTimer()) && timer.due <= until && now() - probe.skipped < realEnd; ran = true) {
      probe.skipTo(probe.skipped + timer.due - now());
      runEarly(timer);
      await probe.nextTask();
    }
    return ran;
  };

  probe.timersDue = () => {
    const due = (/** @type {Timer | undefined} */ timer) => timer && Math.max(1, Math.ceil(timer.due - now()));
    const isSlow = (/** @type {Timer} */ timer) => isCaused(timer) && timer.wait >= SLOW;
    return {
      nextTimer: due(nextTimer(isCaused)),
      nextSlowTimer: due(nextTimer(isSlow)),
      nextWritingTimer: due(nextTimer((timer) => isSlow(timer) && !timer.repeats && probe.writesText(timer.handler))),
    };
  };

  probe.dropTimers = () => {
    for (const timer of timers.values()) timer.cancel();
    timers.clear();
  };

  trackTimers("setTimeout");
  trackTimers("setInterval");
  trackCancelling("clearTimeout", 1);
  trackCancelling("clearInterval", 1);
  trackCancelling("cancelAnimationFrame", -1);
  const { setTimeout: trackedTimeout, clearTimeout: trackedClear } = window;
  wrap(window, "requestIdleCallback", (_, __, [callback]) => {
    return trackedTimeout(() => {
      const end = now() + SLICE / 2;
      callBack(callback, [{ didTimeout: false, timeRemaining: () => Math.max(0, end - now()) }], cause());
    }, 1);
  });
  wrap(window, "cancelIdleCallback", (_, __, [id]) => trackedClear(id));
  // Frameworks queue their own work by posting to themselves. The timer stands for that task.
  wrap(MessagePort.prototype, "postMessage", (original) => {
    timers.set(0, { run: () => timers.delete(0), cancel() {}, due: now() + SLICE / 4, wait: 0, step: cause() });
    return original();
  });
};
