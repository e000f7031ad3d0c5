/* global unshadowed, ownDocument, MARK */
/* exported Overrides */

/**
 * Sets styles on elements in a way that the page's rules cannot react to: by a
 * sheet of its own, keyed on an attribute of an unforeseeable name.
 */
class Overrides {
  #sheet = new CSSStyleSheet();
  /** @type {Set<Document | ShadowRoot>} */
  #roots = new Set();
  /** @type {Element[]} */
  #marked = [];
  /** @type {Map<string, number>} */
  #rules = new Map();
  #attribute;

  /** @param {string} name tells one set of overrides from another */
  constructor(name) {
    this.#attribute = `${MARK}-${name}`;
    // Otherwise a transition could spread a change over time.
    this.#sheet.insertRule("@layer {*, ::before, ::after, ::marker {transition: none !important}}");
  }

  /**
   * @param {Element} element
   * @param {string} pseudo
   * @param {string[]} declarations
   */
  set(element, pseudo, declarations) {
    const body = `${pseudo} {${declarations.map((declaration) => declaration + " !important").join(";")}}`;
    let rule = this.#rules.get(body);
    if (rule === undefined) {
      this.#rules.set(body, (rule = this.#rules.size));
      this.#sheet.insertRule(`@layer {[${this.#attribute}~="${rule}"]${body}}`);
    }
    const view = unshadowed(element);
    const root = /** @type {Document | ShadowRoot} */ (view.getRootNode());
    if (!this.#roots.has(root)) unshadowed(root).adoptedStyleSheets.push(this.#sheet);
    this.#roots.add(root);
    view.setAttribute(this.#attribute, `${view.getAttribute(this.#attribute) ?? ""} ${rule}`);
    this.#marked.push(view);
  }

  clear() {
    for (const view of this.#marked.splice(0)) view.removeAttribute(this.#attribute);
  }

  /** Leaves the page as it was. */
  remove() {
    if (this.#roots.size === 0) return;
    this.clear();
    ownDocument.documentElement.getBoundingClientRect(); // applies the styles while transitions are off
    for (const root of this.#roots) {
      const sheets = unshadowed(root).adoptedStyleSheets;
      sheets.splice(sheets.indexOf(this.#sheet), 1);
    }
    this.#roots.clear();
  }
}
