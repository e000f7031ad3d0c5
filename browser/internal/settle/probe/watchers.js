// Records what the page listens to, observes and waits on.
/** @param {Probe} probe */ (probe) => {
  const { wrap } = probe;
  probe.observers = new Map();
  probe.scrollers = new Set();
  probe.clickable = new Set();
  probe.silentWorkers = new Set();
  /** @type {Set<Element>} */
  const wheeled = new Set();
  probe.wheeledBoxes = () =>
    [...wheeled].filter((box) => getComputedStyle(box).overflowY === "hidden" && box.scrollHeight > box.clientHeight);

  wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
    if (args[0] === "scroll" || args[0] === "scrollend") probe.scrollers.add(self ?? window);
    if (args[0] === "wheel" && self instanceof Element) wheeled.add(self);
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

  // A worker that has not answered yet may owe the page text.
  window.Worker = new Proxy(Worker, {
    construct(original, args, target) {
      const worker = Reflect.construct(original, args, target);
      probe.silentWorkers.add(worker);
      for (const type of ["message", "error"]) worker.addEventListener(type, () => probe.silentWorkers.delete(worker));
      return worker;
    },
  });
};
