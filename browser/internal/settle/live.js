// Follows what an agent's step sets off, beyond timers and requests.
/** @param {Probe} probe */ (probe) => {
  /** The workers that were started or sent a message since the step began, and have not answered. @type {Set<Worker>} */
  const asked = new Set();
  /** @type {(() => void) | undefined} */
  let answered;
  probe.wrap(Worker.prototype, "postMessage", (original, worker) => {
    original();
    ask(worker);
  });
  probe.wrapConstructor("Worker", (original) => {
    const worker = original();
    ask(worker);
    return worker;
  });
  /** @param {Worker} worker */
  function ask(worker) {
    if (asked.has(worker)) return;
    asked.add(worker);
    worker.addEventListener("message", () => asked.delete(worker) && answered?.(), { once: true });
  }

  let downloads = false;
  window.navigation?.addEventListener("navigate", (event) => (downloads ||= event.downloadRequest !== null));

  // Typing changes a page at once in small ways, such as a counter, whatever else is to come.
  let [changed, typed] = [false, false];
  addEventListener("beforeinput", () => (typed = true), true);
  const changes = new MutationObserver(() => {
    changed = true;
    changes.disconnect();
  });

  return {
    begin() {
      downloads = changed = typed = false;
      changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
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
     * Waits for a worker's answer, if one is owed.
     * @param {number} frames how long to wait
     */
    async end(frames) {
      let came = false;
      answered = () => (came = true);
      while (asked.size > 0 && !came && frames-- > 0) await probe.nextFrame();
      if (!came) asked.clear();
      return { answered: came, downloads, unanswered: typed || !changed };
    },
  };
};
