// Reports whether a document looks finished.
/** @param {Probe} probe */ (probe) => {
  /** A page with fewer drawn characters than this is sparse. */
  const SPARSE = 400;
  /** What a round of animations counts for, in ms, so that an endless chain of them ends. */
  const ANIMATION = 300;
  const LOADING_TEXT =
    /^\W*(loading|please wait|hold on|one moment|just a moment|fetching|wird geladen|lädt|laden|chargement|cargando|caricamento|carregando|ładowanie|laddar|загрузка|読み込み中|加载中|正在加载|로딩)(?![a-z])[^.!?]{0,30}\W*$/i;
  const SPINNER =
    "progress:not([value]), [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], [class~=loading], [class~=loader]";

  /**
   * Reads drawn text until it has so many characters.
   * @param {number} enough
   */
  function sampleText(enough) {
    let length = 0;
    let saysLoading = false;
    for (const root of probe.roots) {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      while (length < enough && walker.nextNode()) {
        const text = walker.currentNode.nodeValue?.trim();
        const parent = text && probe.parentOf(walker.currentNode);
        if (!parent || !probe.shows(parent)) continue;
        length += text.length;
        saysLoading ||=
          text.length < 60 && LOADING_TEXT.test(text) && !parent.closest("a, code, pre, h1, h2, h3, h4, td, li");
      }
    }
    return { length, saysLoading };
  }

  /** @param {string} selector */
  const anyShown = (selector) => probe.all(selector).some(probe.shows);

  /** @param {string} selector */
  function presence(selector) {
    const matches = probe.all(selector);
    if (matches.length === 0) return 0;
    return matches.some(probe.shows) ? 2 : 1;
  }

  const watchesScrolling = () =>
    probe.observers.size > 0 ||
    probe.scrollers.size > 0 ||
    probe.wheeledBoxes().length > 0 ||
    Boolean(window.onscroll ?? document.onscroll) ||
    probe.all("iframe[loading=lazy], [onscroll]").length > 0;

  const takesFocus = () => anyShown("[autofocus]") || ![null, document.body].includes(/** @type {HTMLElement} */ (document.activeElement));

  const needsPainting = () =>
    probe.observers.size > 0 ||
    probe.watchesSizes ||
    probe.roots.some((root) => root.getAnimations().length > 0 || root.querySelector("[loading=lazy], video"));

  /**
   * @param {string} awaited
   * @param {boolean} last whether no timer is left to run
   */
  function describe(awaited, last) {
    const top = document.documentElement;
    top.getBoundingClientRect(); // layout is what requests fonts and backgrounds
    const text = probe.roots.map((root) => (root === document ? top : root).textContent).join("");
    let sample = sampleText(SPARSE);
    if (sample.length < SPARSE) {
      probe.findRoots();
      sample = sampleText(SPARSE);
    }
    const sparse = sample.length < SPARSE;
    // A full page is searched for a placeholder only if a timer could still replace it.
    const searched = sparse || (last && probe.hasTimers());
    return {
      characters: text.length,
      elements: document.getElementsByTagName("*").length,
      sparse,
      blank: sample.length === 0,
      scripted: document.scripts.length > 0,
      busy: anyShown("[aria-busy=true]"),
      placeholder: searched && (anyShown(SPINNER) || sampleText(50 * SPARSE).saysLoading),
      awaited: awaited ? presence(awaited) : 0,
      hasTimers: probe.hasTimers(),
      awaitsWorker: probe.silentWorkers.size > 0,
      needsPainting: needsPainting(),
      takesFocus: takesFocus(),
      watchesScrolling: watchesScrolling(),
      mentionsConsent: last && probe.consentTopic.test(text),
    };
  }

  /**
   * Ends the animations that a script may be waiting on, and reports whether there were any.
   * @param {number} horizon in ms
   */
  function finishAnimations(horizon) {
    const awaited = (/** @type {Animation} */ animation) => {
      const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
      const target = /** @type {HTMLElement | null | undefined} */ (effect?.target);
      const left = Number(effect?.getComputedTiming().endTime) - Number(animation.currentTime);
      const watched =
        probe.watchesAnimations ||
        target?.onanimationend ||
        target?.ontransitionend ||
        animation.constructor === Animation;
      return watched && animation.playState === "running" && animation.playbackRate > 0 && left <= horizon;
    };
    const animations = probe.isPainted() ? probe.roots.flatMap((root) => root.getAnimations()).filter(awaited) : [];
    animations.forEach((animation) => animation.finish());
    return animations.length > 0;
  }

  /** @type {ReturnType<typeof describe> | null} Stands while timers run and change nothing. */
  let description = null;
  const changes = new MutationObserver(() => (description = null));

  return {
    /**
     * Runs the timers that are due within the horizon, then describes the page.
     * @param {number} horizon in ms
     * @param {string} awaited a selector, or ""
     * @param {boolean} unhandled whether the page has news that takes a frame to deal with
     */
    async step(horizon, awaited, unhandled) {
      // A wide frame without height may be about to ask for some.
      if (!document.documentElement || (innerWidth < 100 && innerWidth * innerHeight < 100)) return {};
      // The news may start another request, so no timer runs until that is known.
      const needsFrame = unhandled || finishAnimations(horizon);
      if (needsFrame) await probe.nextFrame();
      const { ran, skipped } = needsFrame
        ? { ran: true, skipped: unhandled ? 0 : ANIMATION }
        : await probe.advance(horizon);
      if (!ran) return describe(awaited, true);
      description ??= describe(awaited, false);
      for (const root of probe.roots)
        changes.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      return { ...description, ran, skipped };
    },
  };
};
