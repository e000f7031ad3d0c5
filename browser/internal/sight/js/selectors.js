/* global ownDocument, unshadowed */
/* exported SelectorList, classesInUse, classKeys */

/**
 * @typedef {object} Selector
 * @property {string} key a class, id or tag that every element matching it has; else "*", or "" if only a host can
 * @property {string} subject the selector without its pseudo-element
 * @property {string} pseudo the pseudo-element, or ""
 * @property {boolean} fickle the tags and classes of an element and its ancestors do not settle the match
 */

const FICKLE = /[#:[+~]/;
const CLASS_NAME = /\.[^.#:[& ]+/y;

/** The classes that the document's elements have, each as a key. Nothing if they are not known. */
function classesInUse() {
  if (ownDocument.querySelector("set, animate")) return undefined; // SVG can animate a class
  const { getAttribute } = Element.prototype;
  const elements = ownDocument.querySelectorAll("[class]");
  const lists = new Set();
  for (let i = 0, count = elements.length; i < count; i++) lists.add(getAttribute.call(elements[i], "class"));
  return new Set(classKeys([...lists].join(" ")));
}

/** @param {string} classes the value of a class attribute */
function classKeys(classes) {
  return classes.split(/[ \t\n\f\r]+/).map((name) => ("." + CSS.escape(name)).toLowerCase());
}

/** Takes apart selectors as the browser serialises them. */
class SelectorList {
  /** Matches the states of the pointer and the focus, unless some element is in one. */
  #idleState = ownDocument.querySelector(":hover, :active, :focus-within") ? null : /:(hover|active(?!-)|focus)/;
  #classes;

  /** @param {Set<string>} [classes] all that there are in the tree, if that is known */
  constructor(classes) {
    this.#classes = classes;
  }

  /**
   * Returns the selectors that could match.
   * @param {string} list
   */
  parse(list) {
    /** @type {Selector[]} */
    const selectors = [];
    const whole = outlineOf(list);
    for (let start = 0, end; start < list.length; start = end + 1) {
      end = whole.indexOf(",", start);
      if (end < 0) end = list.length;
      const outline = whole.slice(start, end);
      const text = list.slice(start, end);
      const selector = this.#lacksClass(outline, text) ? null : this.#describe(outline, text);
      if (selector) selectors.push(selector);
    }
    return selectors;
  }

  /**
   * Whether a selector needs a class that no element has, as most of a framework's do.
   * @param {string} outline
   * @param {string} text
   */
  #lacksClass(outline, text) {
    if (!this.#classes) return false;
    for (let dot = outline.indexOf("."); dot >= 0; dot = outline.indexOf(".", dot + 1)) {
      CLASS_NAME.lastIndex = dot;
      if (CLASS_NAME.test(outline) && !this.#classes.has(text.slice(dot, CLASS_NAME.lastIndex).toLowerCase())) return true;
    }
    return false;
  }

  /**
   * @param {string} whole the outline
   * @param {string} text
   * @returns {Selector | null} nothing if it cannot match now
   */
  #describe(whole, text) {
    const pseudoAt = whole.indexOf("::");
    const outline = pseudoAt < 0 ? whole : whole.slice(0, pseudoAt);
    const pseudo = pseudoAt < 0 ? "" : (/::[\w-]*/.exec(whole)?.[0] ?? "");
    const fickle = FICKLE.test(outline);
    if (fickle && this.#idleState?.test(outline)) return null;
    const subject = text.slice(0, outline.length);
    const bare = pseudo && /(^| )$/.test(outline) ? "*" : "";
    return { key: keyOf(outline, subject), subject: subject + bare, pseudo, fickle };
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
  if (compound.startsWith(":host")) return "";
  const name = /[.#][^.#:[&]+/.exec(compound) ?? /^[\w-]+(?=$|[:[])/.exec(compound);
  if (!name) return compound.startsWith(":root") ? unshadowed(ownDocument.documentElement).localName.toLowerCase() : "*";
  return subject.slice(start + name.index, start + name.index + name[0].length).toLowerCase();
}
