/* global TreeWalk, RuleIndex, sheetsOf, classesInUse, Motion, Overrides, changeInk, unshadowed, ownDocument, MARK, pack, measureElements, measureText, measureWindow */
/* global scrollAll, downloadedFonts, drawGlyphs, measureWords, extremesOf, canvasColor, describePicture */
/* exported Collector */

/** What Go calls. It reports facts and decides nothing. Nodes are named by their place in the walk. */
class Collector {
  /** @type {Map<Node, ShadowRoot>} */
  #closedRoots = new Map();
  #motion = new Motion();
  /** @type {Overrides | undefined} */
  #ink;
  /** @type {RuleIndex | undefined} */
  #rules;
  /** @type {TreeWalk | undefined} */
  #walk;

  get #nodes() {
    return this.#walk?.nodes ?? [];
  }

  /**
   * Walks the document, unless it must first ask for the text of some style sheets.
   * @param {WalkOptions} options
   * @param {string[] | null} [sheets] those texts, or null if they cannot be had
   */
  walk(options, sheets) {
    if (!ownDocument.documentElement) return {};
    if (!this.#rules) {
      this.#rules = new RuleIndex(sheetsOf(ownDocument), { classes: classesInUse() });
      if (this.#rules.unreadable.length) return { unreadable: this.#rules.unreadable };
    }
    if (sheets) this.#rules.addUnreadable(sheets);
    this.#walk = new TreeWalk(options, this.#rules, this.#closedRoots, this.#motion);
    const records = this.#walk.document();
    this.#motion.layOut(this.#walk.skipped);
    return { records, hasFields: this.#walk.fields.length > 0, canvas: canvasColor(), title: ownDocument.title, fonts: downloadedFonts() };
  }

  /** @param {ShadowRoot[]} roots */
  addClosedRoots(...roots) {
    for (const root of roots) this.#closedRoots.set(root.host, root);
    this.#motion.resume();
    this.#motion = new Motion();
  }

  /** @param {number} most */
  fields(most) {
    return this.#walk?.fields.slice(0, most).map((field) => field.element);
  }

  /** @param {ShadowRoot[]} roots */
  walkFields(...roots) {
    return this.#walk?.insides(roots);
  }

  walked() {
    return this.#nodes;
  }

  /** @param {number[]} numbers */
  numbered(numbers) {
    return numbers.map((number) => this.#nodes[number]);
  }

  /** @param {Node} node */
  numberOf(node) {
    return this.#nodes.indexOf(node);
  }

  window() {
    return pack(measureWindow());
  }

  /** @param {number[]} requests */
  elements(requests) {
    return pack(measureElements(this.#nodes, requests));
  }

  /** @param {number[]} spans */
  text(spans) {
    return pack(measureText(this.#nodes, spans));
  }

  /** @param {{node: number, left: number, top: number}[]} offsets */
  scroll(offsets) {
    scrollAll(this.#nodes, offsets);
  }

  /**
   * Writes each element's number on it, or takes it off, and returns the attribute's name.
   * @param {number[]} numbers
   * @param {boolean} on
   */
  label(numbers, on) {
    for (const number of numbers) {
      const view = unshadowed(/** @type {Element} */ (this.#nodes[number]));
      if (on) view.setAttribute(MARK, String(number));
      else view.removeAttribute(MARK);
    }
    return MARK;
  }

  /** @param {InkChange[]} changes */
  ink(changes) {
    this.#ink ??= new Overrides("ink");
    changeInk(this.#ink, this.#nodes, changes);
  }

  /** @param {Parameters<typeof drawGlyphs>} request */
  glyphs(...request) {
    return drawGlyphs(...request);
  }

  /** @param {Parameters<typeof measureWords>} request */
  words(...request) {
    return measureWords(...request);
  }

  /** @param {string[]} addresses */
  pictures(addresses) {
    return addresses.map(extremesOf);
  }

  /** @param {{node: number, sampled: boolean}[]} requests */
  describe(requests) {
    return requests.map(({ node, sampled }) => describePicture(/** @type {Element} */ (this.#nodes[node]), sampled));
  }

  finish() {
    this.#ink?.remove();
    this.#motion.resume();
  }
}
