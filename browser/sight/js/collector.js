/* global TreeWalk, Motion, Overrides, changeInk, unshadowed, isSelector, ownDocument, MARK, pack, measureElements, measureText, measureWindow */
/* global scrollAll, downloadedFonts, drawGlyphs, measureWords, extremesOf, canvasColor */
/* exported Collector */

/** What Go calls. It reports facts and decides nothing. Nodes are named by their place in the walk. */
class Collector {
  /** @type {Map<Node, ShadowRoot>} */
  #closedRoots = new Map();
  #motion = new Motion();
  /** @type {Overrides | undefined} */
  #ink;
  /** @type {TreeWalk | undefined} */
  #walk;

  get #nodes() {
    return this.#walk?.nodes ?? [];
  }

  /** @param {WalkOptions} options */
  walk(options) {
    if (options.selector && !isSelector(options.selector)) return { badSelector: true };
    if (!ownDocument.documentElement) return {};
    this.#walk = new TreeWalk(options, this.#closedRoots, this.#motion);
    const records = this.#walk.document();
    this.#motion.layOut(this.#walk.skipped);
    return { records, fields: this.#walk.fields.length, canvas: canvasColor(), title: ownDocument.title, fonts: downloadedFonts() };
  }

  /** @param {ShadowRoot[]} roots */
  addClosedRoots(...roots) {
    for (const root of roots) this.#closedRoots.set(root.host, root);
    this.#motion.resume();
    this.#motion = new Motion();
  }

  /** @param {number} index */
  field(index) {
    return this.#walk?.fields[index].element;
  }

  /** @param {ShadowRoot[]} roots */
  walkFields(...roots) {
    return this.#walk?.insides(roots);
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

  finish() {
    this.#ink?.remove();
    this.#motion.resume();
  }
}
