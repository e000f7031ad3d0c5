/* global readsFor, ownDocument */
/* exported RuleIndex */

/**
 * One selector of a style rule.
 * @typedef {object} Rule
 * @property {CSSStyleDeclaration} style
 * @property {string} subject the selector without its pseudo-element
 * @property {string} pseudo the pseudo-element that it styles, or ""
 * @property {string} test what to ask each element, if the tags and classes of its ancestors do not settle the match
 * @property {boolean} opaque the match cannot be asked: the rule is nested, scoped or in a container query
 */

/**
 * What the rules could do to elements of one tag and class.
 * @typedef {object} Reach
 * @property {Set<string>} reads
 * @property {Set<string>} pseudos
 * @property {string[]} tests
 * @property {boolean} unique such elements cannot share a style, nor can their descendants
 */

const INERT_RULE = /^CSS(FontFace|Keyframes|LayerStatement|Page|Property|CounterStyle|FontFeatureValues|FontPaletteValues|ViewTransition|PositionTry|Function)Rule$/;

const LINK_STATE = /:(link|visited)/;

/** Values that can differ between elements which match the same rules. */
const PER_ELEMENT_VALUE = /attr\(|sibling-|random|\dcq|if\(|--[\w-]+\(/i;

/**
 * Indexes the document's style rules by the last tag, class or id in each
 * selector. It never decides a value, only which values need to be read.
 */
class RuleIndex {
  /** @type {Map<string, Rule[]>} */
  #byKey = new Map();
  /** False if some rule could not be read; then nothing may be skipped. */
  complete = true;
  /** Rules that ask whether a link is visited other than at the end of a plain selector. @type {CSSStyleDeclaration[]} */
  #oddLinkRules = [];

  constructor() {
    for (const sheet of [...ownDocument.styleSheets, ...ownDocument.adoptedStyleSheets]) this.#addSheet(sheet);
  }

  /** @param {CSSStyleSheet} sheet */
  #addSheet(sheet) {
    try {
      this.#addRules(sheet.cssRules, false);
    } catch {
      this.complete = false; // a sheet from another origin
    }
  }

  /**
   * @param {CSSRuleList} rules
   * @param {boolean} opaque
   * @param {string} [outerSelector] of the style rule that these are nested in
   */
  #addRules(rules, opaque, outerSelector = "*") {
    for (let i = 0, count = rules.length; i < count; i++) {
      const rule = rules[i];
      if (rule instanceof CSSStyleRule) {
        const selector = rule.selectorText;
        this.#addSelectors(selector, rule.style, opaque);
        if (rule.cssRules.length) this.#addRules(rule.cssRules, true, selector);
      } else if (rule instanceof CSSNestedDeclarations) {
        this.#addSelectors(outerSelector, rule.style, true);
      } else if (rule instanceof CSSMediaRule) {
        if (matchMedia(rule.conditionText).matches) this.#addRules(rule.cssRules, opaque, outerSelector);
      } else if (rule instanceof CSSSupportsRule || rule instanceof CSSLayerBlockRule) {
        this.#addRules(rule.cssRules, opaque, outerSelector);
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) this.#addSheet(rule.styleSheet);
      } else if (INERT_RULE.test(rule.constructor.name)) {
        continue;
      } else if (rule instanceof CSSGroupingRule) {
        this.#addRules(rule.cssRules, true);
      } else {
        this.complete = false;
      }
    }
  }

  /**
   * @param {string} list
   * @param {CSSStyleDeclaration} style
   * @param {boolean} opaque
   */
  #addSelectors(list, style, opaque) {
    let start = 0;
    for (const outline of outlineOf(list).split(",")) {
      const selector = list.slice(start, start + outline.length);
      start += outline.length + 1;
      const pseudoAt = outline.includes("::") ? outline.indexOf("::") : outline.length;
      const subject = outline.slice(0, pseudoAt);
      const pseudo = /^::[\w-]+/.exec(outline.slice(pseudoAt))?.[0] ?? "";
      const bare = /(^|[ >+~])$/.test(subject) ? "*" : "";
      const whole = selector.slice(0, pseudoAt) + bare;
      const test = /[#:[+~]/.test(subject) ? whole : "";
      if (LINK_STATE.test(whole) && (opaque || pseudo || !/^[^(]*:(link|visited)[^ >+~(]*$/.test(whole))) this.#oddLinkRules.push(style);
      const key = keyOf(subject, selector);
      const rules = this.#byKey.get(key) ?? [];
      rules.push({ style, subject: whole, pseudo, test, opaque });
      this.#byKey.set(key, rules);
    }
  }

  /**
   * @param {string} tag
   * @param {string} classes
   * @param {string} id
   */
  #candidates(tag, classes, id) {
    const keys = ["*", tag, "#" + CSS.escape(id), ...classes.split(/[ \t\n\f\r]+/).map((name) => "." + CSS.escape(name))];
    return keys.flatMap((key) => this.#byKey.get(key.toLowerCase()) ?? []);
  }

  /**
   * The colours that a link could have if it is visited, which its computed
   * style never tells. Null if they are not known.
   * @param {Element} link
   */
  visitedColors(link) {
    const recolors = (/** @type {CSSStyleDeclaration} */ style) => /color|background|all/.test(style.cssText);
    if (!this.complete || this.#oddLinkRules.some(recolors)) return null;
    const rules = this.#candidates("a", link.getAttribute("class") ?? "", link.id).filter(
      (rule) => LINK_STATE.test(rule.subject) && link.matches(rule.subject.replace(LINK_STATE, ":any-link")),
    );
    const visited = rules.filter((rule) => rule.subject.includes(":visited"));
    // Where a rule for unvisited links alone sets the colour, any other could take its place.
    const replaced = rules.some(({ style }) => recolors(style) && !visited.some((rule) => rule.style === style));
    const plain = (/** @type {Rule} */ { style }) => !/background|fill|all:/.test(style.cssText) && /^(rgba?\([\d., ]*\))?$/.test(style.color);
    return replaced || !visited.every(plain) ? null : visited.map(({ style }) => style.color);
  }

  /** @param {string} id */
  namesID(id) {
    return this.#byKey.has("#" + CSS.escape(id).toLowerCase());
  }

  /**
   * @param {string} tag
   * @param {string} classes
   * @param {string} id
   * @param {CSSStyleDeclaration} [inline] the element's style attribute
   * @returns {Reach}
   */
  reach(tag, classes, id, inline) {
    const rules = this.#candidates(tag, classes, id);
    if (inline) rules.push({ style: inline, subject: "*", pseudo: "", test: "", opaque: false });
    /** @type {Reach} */
    const reach = { reads: new Set(), pseudos: new Set(), tests: [], unique: false };
    for (const { style, pseudo, test, opaque } of rules) {
      const { reads, perElement } = digest(style);
      if (!pseudo) reads.forEach((read) => reach.reads.add(read));
      else if (reads.size && (style.content || style.all || !/before|after/.test(pseudo))) reach.pseudos.add(pseudo);
      if (opaque || perElement) reach.unique = true;
      else if (test && !reach.tests.includes(test)) reach.tests.push(test);
    }
    return reach;
  }
}

/** @type {WeakMap<CSSStyleDeclaration, {reads: Set<string>, perElement: boolean}>} */
const digests = new WeakMap();

/** @param {CSSStyleDeclaration} style */
function digest(style) {
  let found = digests.get(style);
  if (!found) {
    found = { reads: new Set(), perElement: PER_ELEMENT_VALUE.test(style.cssText) };
    for (let i = 0, count = style.length; i < count; i++) {
      for (const read of readsFor(style[i])) found.reads.add(read);
    }
    digests.set(style, found);
  }
  return found;
}

/**
 * A selector with its escapes, strings and bracketed parts blanked, at the same length.
 * @param {string} selector
 */
function outlineOf(selector) {
  if (!/[\\([]/.test(selector)) return selector;
  const unquoted = selector.replace(/\\[0-9a-f]{1,6} |\\[^]|"(?:\\[^]|[^"\\])*"/g, (part) => "_".repeat(part.length));
  let depth = 0;
  return unquoted.replace(/[^]/g, (unit) => {
    if (unit === ")" || unit === "]") depth--;
    const kept = depth === 0 ? unit : "_";
    if (unit === "(" || unit === "[") depth++;
    return kept;
  });
}

/**
 * A class, id or tag that every element matching the selector has, or "*".
 * @param {string} outline
 * @param {string} selector
 */
function keyOf(outline, selector) {
  const start = outline.search(/[^ >+~]*$/);
  const compound = outline.slice(start);
  const name = /[.#][^.#:[&]+/.exec(compound) ?? /^[\w-]+(?=$|[:[])/.exec(compound);
  if (!name) return "*";
  return selector.slice(start + name.index, start + name.index + name[0].length).toLowerCase();
}
