// Records what the page listens to, observes and waits on.
/** @param {Probe} probe */ (probe) => {
  const { wrap } = probe;
  probe.observers = new Map();
  probe.observations = 0;
  probe.scrollers = new Set();
  probe.clickable = new Set();
  probe.workers = new Map();
  probe.wheeled = new Set();
  probe.wheeledBoxes = () =>
    [...probe.wheeled].filter((box) => getComputedStyle(box).overflowY === "hidden" && box.scrollHeight > box.clientHeight);

  probe.wheelTakers = () => {
    const clips = (/** @type {Element} */ box) =>
      [box, ...box.children].some((part) => part.clientHeight === box.clientHeight && /hidden|clip/.test(getComputedStyle(part).overflowY));
    const boxes = [...probe.wheeled].filter((box) => box.clientHeight >= 40 && clips(box) && probe.shows(box) && /\S/.test(box.textContent));
    return boxes.filter((box) => !boxes.some((outer) => outer !== box && outer.contains(box)));
  };

  /** @type {WeakMap<IntersectionObserver, string>} The code of each observer's callback. */
  const purposes = new WeakMap();
  /** @type {Map<string | undefined, Set<Element>>} All that was ever observed for each purpose. */
  const observedFor = new Map();
  probe.wrapConstructor("IntersectionObserver", (original, [callback]) => {
    const observer = original();
    purposes.set(observer, String(callback));
    return observer;
  });
  probe.isSingledOut = (element) => [...observedFor.values()].some((targets) => targets.size <= 2 && targets.has(element));

  probe.marksPlace = (element) =>
    (element.matches("a, h1, h2, h3, h4, h5, h6, :is(a, label) span") || (element.childElementCount === 0 && element.matches("a *"))) &&
    /\S/.test(element.textContent) &&
    !probe.isSingledOut(element) &&
    (probe.shows(element) || !element.checkVisibility());
  probe.observesContent = () => [...probe.observers.values()].some((targets) => ![...targets].every(probe.marksPlace));

  wrap(EventTarget.prototype, "addEventListener", (original, self, [type, listener, options]) => {
    if (type === "scroll" && !(self instanceof Element) && (options === true || options?.capture)) probe.capturesScrolling = true;
    if (type === "scroll" || type === "scrollend") probe.scrollers.add(self ?? window);
    if (type === "wheel" && self instanceof Element) probe.wheeled.add(self);
    if (type === "message") probe.workers.get(self)?.listeners.push(listener);
    if (type === "click" && self) probe.clickable.add(self);
    if (type === "animationend" || type === "transitionend") probe.watchesAnimations = true;
    return original();
  });
  for (const [name, listeners] of Object.entries({ onscroll: probe.scrollers, onwheel: probe.wheeled })) {
    probe.wrapAccessor(HTMLElement.prototype, name, "set", (original, self) => {
      original();
      listeners.add(self);
    });
  }
  wrap(ResizeObserver.prototype, "observe", (original) => {
    probe.watchesSizes = true;
    probe.observations++;
    original();
  });
  wrap(IntersectionObserver.prototype, "observe", (original, self, [target]) => {
    original();
    probe.observations++;
    probe.observers.set(self, (probe.observers.get(self) ?? new Set()).add(target));
    observedFor.set(purposes.get(self), (observedFor.get(purposes.get(self)) ?? new Set()).add(target));
  });
  wrap(IntersectionObserver.prototype, "unobserve", (original, self, [target]) => {
    original();
    probe.observers.get(self)?.delete(target);
  });
  wrap(IntersectionObserver.prototype, "disconnect", (original, self) => {
    original();
    probe.observers.delete(self);
  });

  // A worker owes an answer when it starts, and after each message to it.
  probe.workerAnswers = 0;
  wrap(Worker.prototype, "postMessage", (original, worker) => {
    original();
    Object.assign(probe.workers.get(worker) ?? {}, { owes: true, asked: true });
  });
  wrap(Worker.prototype, "terminate", (original, worker) => {
    original();
    probe.workers.delete(worker);
  });
  probe.wrapConstructor("Worker", (original) => {
    const worker = original();
    const state = { owes: true, asked: true, listeners: [] };
    const answer = () => {
      if (state.asked) probe.workerAnswers++;
      state.owes = state.asked = false;
    };
    for (const type of ["message", "error"]) worker.addEventListener(type, answer);
    probe.workers.set(worker, state);
    return worker;
  });
};
