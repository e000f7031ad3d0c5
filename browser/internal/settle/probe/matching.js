// Keeps the matches of a selector up to date, so that a large page is searched once and not at every look.
/** @param {Probe} probe */ (probe) => {
  /** After more changes than this, a new search is quicker. */
  const MOST_CHANGES = 200;

  /** @type {Map<string, Set<Element>>} */
  const matches = new Map();
  /** @type {MutationRecord[]} */
  let changes = [];
  let rootCount = 0;

  /**
   * One that another frame made is no instance of this frame's Element.
   * @param {Node | null} node
   * @returns {node is Element}
   */
  const isElement = (node) => node?.nodeType === Node.ELEMENT_NODE;

  /**
   * Nothing tells a shadow tree that its host has been put in the page, so its elements are kept meanwhile.
   * @param {Element} element
   */
  const isInRoot = (element) => element.isConnected || element.getRootNode() instanceof ShadowRoot;

  function forget() {
    observer.disconnect();
    matches.clear();
    changes = [];
    rootCount = 0;
  }

  const observer = new MutationObserver((records) => {
    changes = changes.concat(records);
    if (changes.length > MOST_CHANGES) forget();
  });

  function update() {
    changes = changes.concat(observer.takeRecords());
    if (changes.length > MOST_CHANGES || rootCount !== probe.roots.length) forget();
    const added = new Set(changes.flatMap(({ addedNodes }) => [...addedNodes]).filter(isElement));
    const changed = new Set(changes.map(({ type, target }) => (type === "characterData" ? target.parentNode : target)).filter(isElement));
    changes = [];
    for (const [selector, found] of matches) {
      for (const element of [...changed, ...added]) if (Element.prototype.matches.call(element, selector)) found.add(element);
      for (const tree of added) Element.prototype.querySelectorAll.call(tree, selector).forEach((element) => found.add(element));
    }
    for (const root of probe.roots.slice(rootCount)) observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    rootCount = probe.roots.length;
  }

  probe.matching = (selector) => {
    update();
    const found = matches.get(selector) ?? new Set(probe.all(selector));
    matches.set(selector, found);
    for (const element of found) if (!isInRoot(element) || !Element.prototype.matches.call(element, selector)) found.delete(element);
    return [...found];
  };
};
