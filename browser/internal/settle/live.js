// Follows what an agent's step sets off, beyond timers and requests.
/** @param {Probe} probe */ (probe) => {
  /** The workers that were sent a message since the step began, and have not answered. @type {Set<Worker>} */
  const asked = new Set();
  /** @type {(() => void) | undefined} */
  let answered;
  probe.wrap(Worker.prototype, "postMessage", (original, worker) => {
    original();
    if (asked.has(worker)) return;
    asked.add(worker);
    worker.addEventListener("message", () => asked.delete(worker) && answered?.(), { once: true });
  });

  return {
    begin() {
      probe.beginStep();
      asked.clear();
    },

    /**
     * Lets the page handle the input, and draws it if a script may be watching for that.
     * @param {boolean} scrolled
     */
    async handle(scrolled) {
      const watches = probe.observers.size > 0 || probe.watchesSizes || probe.scrollers.size > 0;
      await (scrolled || watches ? probe.nextFrame() : probe.nextTask());
    },

    /**
     * Waits for a worker's answer, and reports whether one came.
     * @param {number} frames how long to wait
     */
    async awaitWorker(frames) {
      if (asked.size === 0) return false;
      let came = false;
      answered = () => (came = true);
      while (!came && frames-- > 0) await probe.nextFrame();
      if (!came) asked.clear();
      return came;
    },
  };
};
