/* exported unshadowed, isSelector, ownDocument, rangeOver, tidy, MARK, RECORD_BREAK, FIELD_BREAK, HTML_NAMESPACE */

// Results travel as one string. Both breaks are two bytes in JSON.
const RECORD_BREAK = "\b";
const FIELD_BREAK = "\f";

const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";

/** An attribute name that no style sheet of the page can have foreseen. */
const MARK = "m" + Math.random().toString(36).slice(2);

/**
 * Page text made unable to forge a record.
 * @param {string} text
 */
function tidy(text) {
  return text.includes(RECORD_BREAK) ? text.replaceAll(RECORD_BREAK, "\0") : text;
}

/**
 * A view of a node that its named children cannot falsify. Even in an isolated
 * world, `<input name=firstChild>` replaces its form's `firstChild`.
 * @template {Node} T
 * @param {T} node
 * @returns {T}
 */
function unshadowed(node) {
  if (!(node instanceof HTMLFormElement || node instanceof Document)) return node;
  const prototype = Object.getPrototypeOf(node);
  return new Proxy(node, {
    get(_, key) {
      const value = Reflect.get(prototype, key, node);
      return typeof value === "function" ? value.bind(node) : value;
    },
  });
}

const ownDocument = unshadowed(document);

// One range serves every measurement: each live range slows each change to the DOM.
const sharedRange = new Range();

/**
 * @param {Node} text
 * @param {number} start
 * @param {number} end
 */
function rangeOver(text, start, end) {
  sharedRange.setStart(text, start);
  sharedRange.setEnd(text, end);
  return sharedRange;
}

/** @param {string} selector */
function isSelector(selector) {
  try {
    ownDocument.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}
