/* global readsFor, ownDocument, SelectorList */
/* exported RuleIndex */

/**
 * A selector, and the rule whose declarations it applies.
 * @typedef {object} Entry
 * @property {Selector} selector
 * @property {{style: CSSStyleDeclaration}} rule
 * @property {boolean} opaque the match cannot be asked: the rule is nested, scoped or in a container query
 */

/**
 * What the rules could do to elements of one tag, class, id and style attribute.
 * @typedef {object} Reach
 * @property {Set<string>} reads
 * @property {Set<string>} partReads the same for their pseudo-elements
 * @property {Set<string>} pseudos
 * @property {Set<string>} tests selectors that may match one such element and not another under like ancestors
 * @property {boolean} unique such elements cannot share a style, nor can their descendants
 */

const INERT_RULE = /^CSS(FontFace|Keyframes|LayerStatement|Page|Property|CounterStyle|Font\w+Values|ViewTransition|PositionTry|Function)Rule$/;

/** Values that can differ between elements which match the same rules, and escapes that could spell one. */
const PER_ELEMENT_VALUE = /attr\(|sibling-|random|\dcq|if\(|--[\w-]+\(|\\/i;

const LINK_STATE = /:(link|visited)/;

/**
 * Indexes the document's style rules by the last tag, class or id in each
 * selector. It never decides a value, only which values need to be read.
 */
class RuleIndex {
  /** @type {Map<string, Entry[]>} */
  #byKey = new Map();
  /** @type {Entry[]} */
  #linkRules = [];
  #selectors = new SelectorList();
  /** False if some rule could not be read; then nothing may be skipped. */
  complete = true;

  constructor() {
    for (const sheet of [...ownDocument.styleSheets, ...ownDocument.adoptedStyleSheets]) this.#addSheet(sheet);
  }

  /** @param {CSSStyleSheet} sheet */
  #addSheet(sheet) {
    if (sheet.href?.startsWith("file:")) return; // a web page cannot load it
    try {
      this.#addRules(sheet.cssRules, false, "*");
    } catch {
      this.complete = false; // a sheet from another origin
    }
  }

  /**
   * @param {CSSRuleList} rules
   * @param {boolean} opaque
   * @param {string} outerSelector of the style rule that these are nested in
   */
  #addRules(rules, opaque, outerSelector) {
    for (let i = 0, count = rules.length; i < count; i++) {
      const rule = rules[i];
      if (rule instanceof CSSStyleRule) {
        const { selectorText, cssRules } = rule;
        this.#add(selectorText, rule, opaque);
        if (cssRules.length) this.#addRules(cssRules, true, selectorText);
      } else if (rule instanceof CSSMediaRule) {
        if (matchMedia(rule.conditionText).matches) this.#addRules(rule.cssRules, opaque, outerSelector);
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) this.#addSheet(rule.styleSheet);
      } else if (INERT_RULE.test(rule.constructor.name)) {
        continue;
      } else if (rule instanceof CSSSupportsRule || rule instanceof CSSLayerBlockRule) {
        this.#addRules(rule.cssRules, opaque, outerSelector);
      } else if (rule instanceof CSSGroupingRule) {
        this.#addRules(rule.cssRules, true, "*");
      } else if (rule instanceof CSSNestedDeclarations) {
        this.#add(outerSelector, rule, true);
      } else {
        this.complete = false;
      }
    }
  }

  /**
   * @param {string} list
   * @param {Entry["rule"]} rule
   * @param {boolean} opaque
   */
  #add(list, rule, opaque) {
    this.#selectors.forEach(list, (selector, key) => {
      const entry = { selector, rule, opaque };
      const entries = this.#byKey.get(key);
      if (entries) entries.push(entry);
      else this.#byKey.set(key, [entry]);
      if (selector.fickle && LINK_STATE.test(selector.subject)) this.#linkRules.push(entry);
    });
  }

  /** @param {string} id */
  namesID(id) {
    return this.#byKey.has("#" + CSS.escape(id).toLowerCase());
  }

  /**
   * @param {Names} names
   * @param {{style: CSSStyleDeclaration}} element
   * @returns {Reach}
   */
  reach({ tag, classes, id, inline }, element) {
    /** @type {Reach} */
    const reach = { reads: new Set(), partReads: new Set(), pseudos: new Set(), tests: new Set(), unique: false };
    const keys = ["*", tag];
    if (id) keys.push("#" + CSS.escape(id));
    if (classes) for (const name of classes.split(/[ \t\n\f\r]+/)) keys.push("." + CSS.escape(name));
    for (const key of keys) {
      for (const entry of this.#byKey.get(key.toLowerCase()) ?? []) widen(reach, entry);
    }
    if (inline) widen(reach, { selector: { subject: "*", pseudo: "", fickle: false }, rule: { style: element.style }, opaque: false });
    return reach;
  }

  /**
   * The colours that a link could have if it is visited, which its computed
   * style never tells. Null if they are not known.
   * @param {Element} link
   */
  visitedColors(link) {
    if (!this.complete || ownDocument.querySelector("body[vlink]")) return null;
    const recoloring = this.#linkRules.filter(({ rule }) => /color|background|all:/.test(rule.style.cssText));
    const last = /^[^(]*:(link|visited)[^ >+~(]*$/;
    if (recoloring.some(({ selector, opaque }) => opaque || selector.pseudo || !last.test(selector.subject))) return null;
    const matching = recoloring.filter(({ selector }) => link.matches(selector.subject.replace(LINK_STATE, ":any-link")));
    const visited = new Set(matching.filter(({ selector }) => selector.subject.includes(":visited")).map(({ rule }) => rule));
    // Where a rule for unvisited links alone sets the colour, any other could take its place.
    if (matching.some(({ rule }) => !visited.has(rule))) return null;
    const styles = [...visited].map((rule) => rule.style);
    const literal = styles.every((style) => !/background|fill|all:/.test(style.cssText) && /^(rgba?\([\d., ]*\))?$/.test(style.color));
    return literal ? styles.map((style) => style.color) : null;
  }
}

/**
 * @param {Reach} reach
 * @param {Entry} entry
 */
function widen(reach, { selector, rule, opaque }) {
  const { reads, setsVariables, perElement } = digest(rule);
  if (reads.length === 0 && !setsVariables) return;
  for (const read of reads) (selector.pseudo ? reach.partReads : reach.reads).add(read);
  const generated = selector.pseudo === "::before" || selector.pseudo === "::after";
  if (selector.pseudo && (!generated || reads.includes("content"))) reach.pseudos.add(selector.pseudo);
  if (opaque || perElement) reach.unique = true;
  else if (selector.fickle) reach.tests.add(selector.subject);
}

/** @type {Map<Entry["rule"], {reads: string[], setsVariables: boolean, perElement: boolean}>} */
const digests = new Map();

/** @param {Entry["rule"]} rule */
function digest(rule) {
  let found = digests.get(rule);
  if (!found) {
    const style = rule.style;
    found = { reads: [], setsVariables: false, perElement: false };
    for (let i = 0, count = style.length; i < count; i++) {
      const property = style.item(i);
      found.setsVariables ||= property.startsWith("--");
      for (const read of readsFor(property)) if (!found.reads.includes(read)) found.reads.push(read);
    }
    found.perElement = (found.setsVariables || found.reads.length > 0) && PER_ELEMENT_VALUE.test(style.cssText);
    digests.set(rule, found);
  }
  return found;
}
