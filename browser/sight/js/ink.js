/* global unshadowed, MARK */
/* exported Eraser */

/**
 * @typedef {object} InkChange
 * @property {number} node
 * @property {string} pseudo
 * @property {"erase" | "erase-background" | "keep"} action
 */

const INK_PROPERTIES = ["-webkit-text-fill-color", "-webkit-text-stroke-color", "text-shadow", "fill", "stroke"];

/**
 * Takes the ink out of text without moving anything. A page that resists with
 * its own !important only makes its text count as unseen.
 */
class Eraser {
  #sheet = new CSSStyleSheet();
  /** @type {Set<Document | ShadowRoot>} */
  #roots = new Set();
  /** @type {Element[]} */
  #marked = [];
  /** @type {Map<string, number>} */
  #rules = new Map();

  constructor() {
    // Otherwise a transition could carry the change into the next screenshot.
    this.#sheet.insertRule("@layer {*, ::before, ::after, ::marker {transition: none !important}}");
  }

  /**
   * Undoes the last changes and makes these.
   * @param {Node[]} nodes
   * @param {InkChange[]} changes
   */
  change(nodes, changes) {
    for (const element of this.#marked.splice(0)) element.removeAttribute(MARK);
    const planned = changes.map((change) => {
      const element = styleHolder(/** @type {Element} */ (nodes[change.node]));
      return { view: unshadowed(element), rule: this.#ruleFor(change.pseudo, declarations(element, change)) };
    });
    for (const { view, rule } of planned) {
      this.#adopt(/** @type {Document | ShadowRoot} */ (view.getRootNode()));
      view.setAttribute(MARK, `${view.getAttribute(MARK) ?? ""} ${rule}`);
      this.#marked.push(view);
    }
  }

  /** Leaves the page as it was. */
  restore() {
    this.change([], []);
    document.documentElement.getBoundingClientRect(); // applies the styles while transitions are off
    for (const root of this.#roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== this.#sheet);
    this.#roots.clear();
  }

  /** @param {Document | ShadowRoot} root */
  #adopt(root) {
    if (this.#roots.has(root)) return;
    this.#roots.add(root);
    root.adoptedStyleSheets.push(this.#sheet);
  }

  /**
   * @param {string} pseudo
   * @param {string[]} declared
   */
  #ruleFor(pseudo, declared) {
    const body = `${pseudo} {${declared.map((declaration) => declaration + " !important").join(";")}}`;
    let rule = this.#rules.get(body);
    if (rule === undefined) {
      this.#rules.set(body, (rule = this.#rules.size));
      this.#sheet.insertRule(`@layer {[${MARK}~="${rule}"]${body}}`);
      if (body.startsWith(" {-webkit-text-fill-color: transparent")) this.#eraseHighlights(rule);
    }
    return rule;
  }

  /**
   * Highlighted text is drawn in the highlight's colour, not in its own.
   * @param {number} rule
   */
  #eraseHighlights(rule) {
    const names = [...CSS.highlights.keys()].map((name) => `::highlight(${CSS.escape(name)})`);
    if (getSelection()?.type === "Range") names.push("::selection");
    for (const name of names) this.#sheet.insertRule(`@layer {[${MARK}~="${rule}"]${name} {color: transparent !important}}`);
  }
}

/**
 * No rule reaches the editor inside a text field, but it inherits from the field.
 * @param {Element} element
 */
function styleHolder(element) {
  const root = unshadowed(element).getRootNode();
  const host = root instanceof ShadowRoot ? root.host : null;
  return host instanceof HTMLInputElement || host instanceof HTMLTextAreaElement ? host : element;
}

/**
 * @param {Element} element
 * @param {InkChange} change
 */
function declarations(element, { pseudo, action }) {
  if (action === "erase-background") return ["background: none"];
  const properties = INK_PROPERTIES.slice(0, element instanceof SVGElement ? undefined : -2);
  if (pseudo === "::marker") properties.push("color");
  if (action === "erase") return properties.map((name) => `${name}: ${name === "text-shadow" ? "none" : "transparent"}`);
  const style = getComputedStyle(element, pseudo);
  return properties.map((name) => `${name}: ${style.getPropertyValue(name)}`);
}
