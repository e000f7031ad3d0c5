// Reports whether a document looks finished.
/** @param {Probe} probe */ (probe) => {
  /**
   * @typedef {object} StepRequest
   * @property {number} horizon how far ahead timers may be run, in ms
   * @property {string} awaited a selector, or ""
   * @property {boolean} unhandled the page has news that takes a frame to deal with
   * @property {boolean} connected it has a socket open
   * @property {boolean} workers the requests of its workers are waited for
   * @property {boolean} painted its tab is shown
   */

  /** A page with fewer drawn characters than this is sparse. */
  const SPARSE = 400;
  /** A page with this many drawn characters is not waiting for a worker, unless it shows a sign of that. */
  const FULL = 1200;
  const MOST_PLACEHOLDERS = 500;
  const LOADING_TEXT =
    /^\W*(loading|please wait|hold on|one moment|just a moment|fetching|wird geladen|lädt|laden|chargement|cargando|caricamento|carregando|ładowanie|laddar|загрузка|読み込み中|加载中|正在加载|로딩)(?![a-z])[^.!?]{0,30}\W*$/i;
  /** These say so only with an ellipsis, or they would be the state of a job or the name of a sport. */
  const WORKING_TEXT = /^(running|connecting|processing|computing|calculating|working)\s*(\.\.\.|…)$/i;
  const SPINNER =
    "progress:not([value]), [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], [class~=loading], [class~=loader]";

  /** @param {string} text */
  const meansLoading = (text) => text.length < 60 && (LOADING_TEXT.test(text) || WORKING_TEXT.test(text));

  const showsLoadingIcon = () =>
    probe
      .matching("img[alt], :is(svg, [role=img], [role=status])[aria-label]")
      .some((icon) => meansLoading(icon.getAttribute("aria-label") ?? icon.getAttribute("alt") ?? "") && probe.shows(icon));

  const wholeText = () => probe.roots.map((root) => (root === document ? document.documentElement : root).textContent).join("");

  /**
   * Calls a function for each text node, until it returns true.
   * @param {(text: string, node: Node) => boolean} visit
   */
  function someText(visit) {
    return probe.roots.some((root) => {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      for (let node; (node = walker.nextNode()); ) if (visit(node.nodeValue?.trim() ?? "", node)) return true;
      return false;
    });
  }

  /** @param {Node} node */
  function isDrawn(node) {
    const parent = probe.parentOf(node);
    return parent !== null && probe.shows(parent);
  }

  /**
   * Counts drawn characters until there are so many.
   * @param {number} enough
   */
  function drawnLength(enough) {
    let length = 0;
    someText((text, node) => (length += text && isDrawn(node) ? text.length : 0) >= enough);
    return length;
  }

  /** The text nodes that say "Loading", and the page's text when they were found. */
  const loading = { text: "", nodes: /** @type {Node[]} */ ([]) };

  function saysLoading() {
    const text = wholeText();
    if (text !== loading.text || loading.nodes.some((node) => !node.isConnected)) {
      Object.assign(loading, { text, nodes: [] });
      someText((words, node) => meansLoading(words) && loading.nodes.push(node) === MOST_PLACEHOLDERS);
    }
    return loading.nodes.some((node) => isDrawn(node) && !probe.parentOf(node)?.closest("a, code, pre, h1, h2, h3, h4, td, li"));
  }

  /** Whether the page shows an empty element that a script could name. */
  const showsEmptySlot = () => anyShown(":is(div, p, pre, output, section, td, tbody, ul)[id]:empty");

  /** @param {string} selector */
  const anyShown = (selector) => probe.matching(selector).some(probe.shows);

  const showsPlaceholder = () => anyShown(SPINNER) || showsLoadingIcon() || saysLoading();

  /** Whether a worker may owe the page some text. */
  const needsWorkers = () =>
    probe.workers.size > 0 &&
    ([...probe.workers].some(([worker, { listeners }]) => [worker.onmessage, ...listeners].some(probe.writesText)) ||
      drawnLength(FULL) < FULL ||
      showsEmptySlot() ||
      anyShown("[aria-busy=true]") ||
      showsPlaceholder());

  /** @param {string} selector */
  function presence(selector) {
    const matches = probe.all(selector);
    if (matches.length === 0) return 0;
    return matches.some(probe.shows) ? 2 : 1;
  }

  const watchesScrolling = () =>
    probe.observers.size > 0 ||
    probe.scrollers.size > 0 ||
    probe.wheelTakers().length > 0 ||
    Boolean(window.onscroll ?? document.onscroll) ||
    probe.matching("iframe[loading=lazy], [onscroll]").length > 0;

  const takesFocus = () => anyShown("[autofocus]") || ![null, document.body].includes(/** @type {HTMLElement} */ (document.activeElement));

  /** What the page was like at the latest frame that was drawn. */
  let drawn = "";
  const likeness = () => `${probe.observations} ${document.getElementsByTagName("*").length} ${document.documentElement.scrollHeight}`;

  // Every observer is told how the page looks. Only one that may bring out text is told of each move.
  const needsPainting = () =>
    (probe.observations > 0 && drawn !== likeness()) ||
    probe.observesContent() ||
    probe.matching("[loading=lazy], video").length > 0 ||
    probe.roots.some((root) => root.getAnimations().length > 0);

  const consent = { text: "", found: false };
  /** @param {string} text */
  function mentionsConsent(text) {
    if (text !== consent.text) Object.assign(consent, { text, found: probe.consentTopic.test(text) });
    return consent.found;
  }

  /**
   * @param {StepRequest} request
   * @param {boolean} last whether no timer is left to run
   */
  function describe({ awaited, connected }, last) {
    document.documentElement.getBoundingClientRect(); // layout is what requests fonts and backgrounds
    const text = wholeText();
    let shown = drawnLength(SPARSE);
    if (shown < SPARSE) {
      probe.findRoots();
      shown = drawnLength(SPARSE);
    }
    const sparse = shown < SPARSE;
    // A full page is searched for a placeholder only if a timer or a socket could still replace it.
    const searched = sparse || connected || (last && Boolean(probe.timersDue().nextTimer));
    const needs = Boolean(awaited) || needsWorkers();
    const heard = [...probe.workers].filter(([worker, { listeners }]) => worker.onmessage || listeners.length > 0);
    return {
      characters: text.length,
      elements: document.getElementsByTagName("*").length,
      sparse,
      blank: shown === 0,
      scripted: document.scripts.length > 0,
      busy: anyShown("[aria-busy=true]"),
      placeholder: searched && showsPlaceholder(),
      awaited: awaited ? presence(awaited) : 0,
      needsWorkers: needs,
      hearsWorker: heard.length > 0,
      awaitsWorker: needs && [...probe.workers.values()].some(({ owes }) => owes),
      missesAnswer: heard.some(([, { owes }]) => owes),
      needsPainting: needsPainting(),
      takesFocus: takesFocus(),
      watchesScrolling: watchesScrolling(),
      mentionsConsent: last && mentionsConsent(text),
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
      const watched =
        probe.watchesAnimations ||
        target?.onanimationend ||
        target?.ontransitionend ||
        animation.constructor === Animation;
      return watched && probe.endsWithin(animation, horizon);
    };
    const animations = probe.isPainted() ? probe.roots.flatMap((root) => root.getAnimations()).filter(awaited) : [];
    animations.forEach((animation) => animation.finish());
    return animations.length > 0;
  }

  /**
   * Gives the page a frame's time to deal with what has arrived.
   * @param {boolean} painted
   */
  async function handleNews(painted) {
    if (!painted) return probe.nextMoment();
    const before = likeness();
    await probe.nextFrame();
    drawn = before;
  }

  /** @type {ReturnType<typeof describe> | null} Stands while timers run and change nothing. */
  let description = null;
  const changes = new MutationObserver(() => (description = null));

  return {
    /**
     * Runs the timers that are about to be due, then describes the page.
     * @param {StepRequest} request
     */
    async step(request) {
      // A wide frame without height may be about to ask for some.
      if (!document.documentElement || (innerWidth < 100 && innerWidth * innerHeight < 100)) return {};
      const { horizon, unhandled } = request;
      const animated = !unhandled && finishAnimations(horizon);
      // The news may start another request, so no timer runs until that is known.
      if (unhandled || animated) await handleNews(request.painted);
      // Nor does one run ahead of a worker's request.
      const missedWorkers = !request.workers && Boolean(probe.timersDue().nextTimer) && needsWorkers();
      if (missedWorkers) description = null;
      const ran = unhandled || animated || missedWorkers || (await probe.advance(horizon));
      const clock = { ...probe.timersDue(), skipped: probe.skipped, ran, animated };
      if (!ran && (clock.nextTimer ?? Infinity) > horizon) return { ...describe(request, true), ...clock };
      description ??= describe(request, false);
      for (const root of probe.roots)
        changes.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      return { ...description, ...clock };
    },
  };
};
