// Finds the controls that open a tab, an accordion or more text, and clicks them.
/** @param {Probe} probe */ (probe) => {
  const DECLARED =
    "details:not([open]) > summary:first-of-type, [role=tab], [aria-expanded=false], " +
    ["toggle", "bs-toggle"]
      .flatMap((name) => ["tab", "pill", "list", "collapse"].map((kind) => `[data-${name}=${kind}]`))
      .join();
  const PRESSABLE = "button, a, label, [role=button], [onclick]";
  const LOOKS_PRESSABLE =
    "h2, h3, h4, h5, h6, dt, [tabindex], [data-tab], [data-target], [class*=tab i], [class*=toggle i], [class*=question i]";
  /** Menus and dialogs hold no more of the page, and may cover it. */
  const OPENS_ELSEWHERE =
    "[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role=menuitem], [popovertarget], input, select, textarea, " +
    "[data-toggle=modal], [data-bs-toggle=modal], [data-toggle=dropdown], [data-bs-toggle=dropdown]";
  const LEAVES = "a[href]:not([href^='#'], [href^='javascript:' i])";
  const MORE =
    /^\W*((show|read|see|view|load) (\d+ )?(more|all|full|details|answer|replies)|more\W*$|expand|continue reading|mehr (anzeigen|lesen|laden)|weiterlesen|(voir|afficher) plus|lire la suite|(ver|leer|mostrar) más|(ver|ler|mostrar) mais|mostra (di più|altro)|lees meer|toon meer|показать (ещё|больше)|もっと見る|展开)/i;
  const ACTS =
    /^\W*(delete|remove|buy|order now|place order|pay|purchase|check ?out|add to|(un)?subscribe|(sign|log) ?(in|out|up|off)|send|submit|confirm|save|accept|agree|allow|cancel|reset|like|vote|follow)\b[^?]*$/i;
  const MAX_LABEL = 200;

  /** @type {WeakMap<Element, string>} */
  const stamps = new WeakMap();
  /** @type {Map<string, Element>} */
  const offered = new Map();
  const prefix = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  let stamped = 0;

  /** @param {Element} element */
  const labelOf = (element) => (element.textContent ?? "").trim().replace(/\s+/g, " ");

  /** @param {Element | null | undefined} element */
  function isFolded(element) {
    if (!element || element.matches("script, style, template, noscript")) return false;
    const cut =
      element.scrollHeight > element.clientHeight + 4 && /hidden|clip/.test(getComputedStyle(element).overflowY);
    return !probe.shows(element) || cut;
  }

  /** @param {Element} element */
  const holdsFolded = (element) =>
    isFolded(element) || [...element.children].some((child) => labelOf(child) && isFolded(child));

  /**
   * Whether one of an element's attributes names a folded element.
   * @param {Element} element
   */
  function pointsAtFolded(element) {
    const tree = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const names = [...element.attributes].filter(({ name }) => /^(href|aria-controls|data-.*)$/.test(name));
    return names.some(({ value }) => isFolded(tree.getElementById(value.replace(/^#/, ""))));
  }

  /**
   * The element with the wrappers that hold nothing else, such as its list item.
   * @param {Element} element
   */
  function wrapped(element) {
    let outer = element;
    while (outer.parentElement && labelOf(outer.parentElement) === labelOf(element)) outer = outer.parentElement;
    return outer;
  }

  /**
   * Whether an element has a click listener, or one of its nearest ancestors has.
   * @param {Element | null} element
   * @param {number} ancestors
   * @returns {boolean}
   */
  function isListenedTo(element, ancestors) {
    if (!element || ancestors < 0 || (element === document.body && ancestors !== Infinity)) return false;
    const own = probe.clickable.has(element) || Boolean(/** @type {HTMLElement} */ (element).onclick);
    return own || isListenedTo(probe.parentOf(element), ancestors - 1);
  }

  /** @param {Element} element */
  function isPressable(element) {
    if (element instanceof HTMLLabelElement)
      return element.control?.matches("[type=radio], [type=checkbox]") && !element.control.closest("form");
    if (element.matches(PRESSABLE) || isListenedTo(element, 3)) return true;
    const parent = probe.parentOf(element);
    const pointsHere =
      getComputedStyle(element).cursor === "pointer" && parent && getComputedStyle(parent).cursor !== "pointer";
    // A listener further up may serve the whole page, so the element has to look the part.
    return (
      pointsHere ||
      (element.matches(LOOKS_PRESSABLE) && (isListenedTo(element, Infinity) || probe.clickable.has(document)))
    );
  }

  /**
   * Whether an element stands in a row of its like, as tabs do.
   * @param {Element} element
   */
  function isInRow(element) {
    const item = wrapped(element);
    return [item.previousElementSibling, item.nextElementSibling].some((next) => {
      const other = next?.matches("input")
        ? next[next === item.nextElementSibling ? "nextElementSibling" : "previousElementSibling"]
        : next;
      const twin =
        other?.localName === item.localName && (item === element ? other : other.querySelector(element.localName));
      return twin && probe.shows(twin) && isPressable(twin);
    });
  }

  /**
   * Whether a row is followed by what could be its panels.
   * @param {Element} element
   */
  function leadsPanels(element) {
    const item = wrapped(element);
    const row = item.parentElement ?? item;
    const named = /(^|[^a-z])(tabs?|tab(list|bar|s)\w*|pills?|segmented)([^a-z]|$)|Tabs?\b/;
    if (
      [element, item, row].some((part) =>
        named.test(`${part.id} ${part.getAttribute("class")} ${part.getAttributeNames()}`),
      )
    )
      return true;
    const next = wrapped(row).nextElementSibling;
    return holdsFolded(row) || Boolean(next && (holdsFolded(next) || isFolded(next.nextElementSibling)));
  }

  /**
   * Whether an element that does not declare it looks as if it opens something.
   * @param {Element} element
   */
  function seemsToOpen(element) {
    const label = labelOf(element);
    if (!label || label.length > MAX_LABEL || ACTS.test(label) || !isPressable(element)) return false;
    if (
      element.matches("summary, [aria-expanded=true]") ||
      element.parentElement?.closest(DECLARED) ||
      element.querySelector(DECLARED)
    )
      return false;
    if (element instanceof HTMLButtonElement && element.form && element.type !== "button") return false;
    if (MORE.test(label) || pointsAtFolded(element)) return true;
    return isFolded(wrapped(element).nextElementSibling) || (isInRow(element) && leadsPanels(element));
  }

  /** @param {Element} element */
  function canBeClicked(element) {
    if (!probe.shows(element) || element.matches(OPENS_ELSEWHERE)) return false;
    if (element.closest(`${LEAVES}, :disabled, [aria-disabled=true], [inert]`)) return false;
    const inSiteMenu =
      element.closest("nav, body > header, [role=navigation], [role=banner]") &&
      !element.closest("main, article, [role=tablist]");
    const box = element.getBoundingClientRect();
    const reachable = box.width >= 8 && box.height >= 8 && box.right + scrollX > 0 && box.bottom + scrollY > 0;
    return !inSiteMenu && reachable && getComputedStyle(element).pointerEvents !== "none";
  }

  /** @param {Element} element */
  function describe(element) {
    const stamp = stamps.get(element) ?? "";
    offered.set(stamp, element);
    return {
      stamp,
      summary: element.localName === "summary",
      tab: element.matches("[role=tab]") || (element.localName !== "summary" && isInRow(element)),
      current: element.matches("[aria-selected=true]"),
      more: MORE.test(labelOf(element)),
      icon: labelOf(element) === "",
    };
  }

  /** Keeps the page in place, so that it can still be read. What it may send is enforced outside it. */
  function restrain() {
    if (probe.restrained) return;
    probe.restrained = true;
    HTMLFormElement.prototype.submit = () => {};
    for (const root of [window, ...probe.roots]) {
      root.addEventListener("submit", (event) => [event.preventDefault(), event.stopImmediatePropagation()], true);
    }
    Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {any} */ event) => {
      if (!event.destination.sameDocument) event.preventDefault();
    });
  }

  /** @param {Element} element */
  function press(element) {
    const init = { bubbles: true, cancelable: true, composed: true, view: window };
    for (const phase of ["down", "up"]) {
      element.dispatchEvent(new PointerEvent(`pointer${phase}`, { ...init, pointerType: "mouse", isPrimary: true }));
      element.dispatchEvent(new MouseEvent(`mouse${phase}`, init));
    }
    element.dispatchEvent(new MouseEvent("click", { ...init, detail: 1 }));
  }

  return {
    /**
     * Gives each element a lasting stamp, and lists the controls in document order.
     * @param {string} attribute
     */
    survey(attribute) {
      probe.findRoots();
      restrain();
      const elements = probe.all("*");
      for (const element of elements) {
        const stamp = stamps.get(element) ?? `${prefix}-${++stamped}`;
        stamps.set(element, stamp);
        if (element.getAttribute(attribute) !== stamp) element.setAttribute(attribute, stamp);
      }
      const opens = (/** @type {Element} */ element) =>
        element.matches(DECLARED) || (element.childElementCount < 8 && seemsToOpen(element));
      const controls = elements.filter((element) => opens(element) && canBeClicked(element));
      return controls
        .filter((outer) => !controls.some((inner) => inner !== outer && outer.contains(inner)))
        .map(describe);
    },

    /** @param {string[]} chosen the stamps of controls */
    async click(chosen) {
      for (const element of chosen.flatMap((stamp) => offered.get(stamp) ?? [])) {
        if (element.localName === "summary") element.parentElement?.removeAttribute("name"); // or it closes the others
        press(element);
      }
      await probe.nextTask();
    },
  };
};
