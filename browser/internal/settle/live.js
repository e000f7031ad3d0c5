// Follows what an agent's step sets off, beyond timers and requests.
/** @param {Probe} probe */ (probe) => {
  const forgetQuestions = () => probe.workers.forEach((state) => (state.asked = false));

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
      forgetQuestions();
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
      const before = probe.workerAnswers;
      const isOwed = () => probe.workerAnswers === before && [...probe.workers.values()].some(({ asked }) => asked);
      while (isOwed() && frames-- > 0) await probe.nextFrame();
      const came = probe.workerAnswers > before;
      if (!came) forgetQuestions();
      return { answered: came, downloads, unanswered: typed || !changed };
    },
  };
};
