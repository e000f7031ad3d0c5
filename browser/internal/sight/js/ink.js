/* global unshadowed, ownDocument */
/* exported changeInk */

/**
 * @typedef {object} InkChange
 * @property {number} node
 * @property {string} pseudo
 * @property {"erase" | "erase-background" | "keep"} action
 */

const INK_PROPERTIES = ["-webkit-text-fill-color", "-webkit-text-stroke-color", "text-shadow"];

/**
 * Undoes the last changes, and takes the ink out of text without moving anything.
 * A page that resists with its own !important only makes its text count as unseen.
 * @param {Overrides} overrides
 * @param {Node[]} nodes
 * @param {InkChange[]} changes
 */
function changeInk(overrides, nodes, changes) {
  overrides.clear();
  const planned = changes.map((change) => {
    const element = styleHolder(/** @type {Element} */ (nodes[change.node]));
    return { ...change, element, declarations: inkDeclarations(element, change) };
  });
  // Highlighted text is drawn in the highlight's colour, not in its own.
  const highlights = [...CSS.highlights.keys()].map((name) => `::highlight(${CSS.escape(name)})`);
  if (ownDocument.getSelection()?.type === "Range") highlights.push("::selection");
  for (const { element, pseudo, action, declarations } of planned) {
    overrides.set(element, pseudo, declarations);
    if (action === "erase" && !pseudo) highlights.forEach((name) => overrides.set(element, name, ["color: transparent"]));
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
function inkDeclarations(element, { pseudo, action }) {
  if (action === "erase-background") return ["background: none"];
  const properties = [...INK_PROPERTIES];
  if (element instanceof SVGElement) properties.push("fill", "stroke");
  if (pseudo === "::marker" || isStretchable(element)) properties.push("color");
  if (action === "erase") return properties.map((name) => `${name}: ${name === "text-shadow" ? "none" : "transparent"}`);
  const style = getComputedStyle(element, pseudo);
  return properties.map((name) => `${name}: ${style.getPropertyValue(name)}`);
}

/**
 * A stretched operator is drawn in its color, whatever its fill. No letter
 * counts, since a background in that colour could then pass for words.
 * @param {Element} element
 */
function isStretchable(element) {
  return element instanceof MathMLElement && element.localName === "mo" && /^\s*[\p{P}\p{S}]\s*$/u.test(element.textContent);
}
