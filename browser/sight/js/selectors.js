/* global ownDocument */
/* exported SelectorList */

/**
 * @typedef {object} Selector
 * @property {string} subject the selector without its pseudo-element
 * @property {string} pseudo the pseudo-element, or ""
 * @property {boolean} fickle the tags and classes of an element and its ancestors do not settle the match
 */

/** Takes apart selectors as the browser serialises them. */
class SelectorList {
  /** Matches the states of the pointer and the focus, unless some element is in one. */
  #idleState = ownDocument.querySelector(":hover, :active, :focus-within") ? null : /:(hover|active(?!-)|focus)/;

  /**
   * Calls back for each selector that could match, with a class, id or tag
   * that every element matching it has, or "*".
   * @param {string} list
   * @param {(selector: Selector, key: string) => void} callback
   */
  forEach(list, callback) {
    const whole = outlineOf(list);
    for (let start = 0, end = 0; start < list.length; start = end + 1) {
      end = whole.indexOf(",", start);
      if (end < 0) end = list.length;
      let outline = whole.slice(start, end);
      let pseudo = "";
      const fickle = /[#:[+~]/.test(outline);
      if (fickle && outline.includes("::")) {
        pseudo = /::[\w-]*/.exec(outline)?.[0] ?? "";
        outline = outline.slice(0, outline.indexOf("::"));
      }
      if (fickle && this.#idleState?.test(outline)) continue;
      const subject = list.slice(start, start + outline.length);
      const bare = pseudo && /(^| )$/.test(outline) ? "*" : "";
      callback({ subject: subject + bare, pseudo, fickle: fickle && /[#:[+~]/.test(outline) }, keyOf(outline, subject));
    }
  }
}

/**
 * A selector with its escapes, strings and bracketed parts blanked, at the same length.
 * @param {string} selector
 */
function outlineOf(selector) {
  if (!/[\\([]/.test(selector)) return selector;
  const blank = (/** @type {string} */ part) => "_".repeat(part.length);
  const unquoted = selector.replace(/\\[0-9a-f]{1,6} |\\[^]|"(?:\\[^]|[^"\\])*"/g, blank);
  let outline = "";
  let depth = 0;
  for (const part of unquoted.split(/([()[\]])/)) {
    if (part === ")" || part === "]") depth--;
    outline += depth === 0 ? part : blank(part);
    if (part === "(" || part === "[") depth++;
  }
  return outline;
}

/**
 * @param {string} outline
 * @param {string} subject
 */
function keyOf(outline, subject) {
  const start = outline.lastIndexOf(" ") + 1;
  const compound = outline.slice(start);
  const name = /[.#][^.#:[&]+/.exec(compound) ?? /^[\w-]+(?=$|[:[])/.exec(compound);
  if (!name) return "*";
  return subject.slice(start + name.index, start + name.index + name[0].length).toLowerCase();
}
