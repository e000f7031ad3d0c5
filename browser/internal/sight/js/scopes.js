/* global RuleIndex, StyleSharing, sheetsOf, joinReaches */
/* exported Scopes */

/**
 * The tree that a node belongs to: the document, or a shadow tree.
 * @typedef {object} Scope
 * @property {StyleSharing} styles
 * @property {Scope | null} outer the scope of its host
 */

// Indexing a rule costs a small part of reading every property of an element.
// These bound it for a page that gives each of many small trees a large sheet.
const SHADOW_RULES = 20_000;
const SHADOW_RULES_PER_NODE = 10;

/** Keeps track of the trees that the walk is inside, and of their rules. */
class Scopes {
  /** @type {Map<CSSStyleSheet, number>} */
  #sheetNumbers = new Map();
  /** By the numbers of their sheets, so that like components share one. @type {Map<string, StyleSharing>} */
  #known = new Map();
  /** For each open tree, what it and those round it could do across their edges. @type {(Reach | null)[]} */
  #crossings;
  #rulesSeen = 0;
  #reader;

  /**
   * @param {RuleIndex} rules the document's
   * @param {StyleReader} reader
   */
  constructor(rules, reader) {
    this.#reader = reader;
    this.#crossings = [rules.complete ? rules.crossing() : null];
    /** @type {Scope} */
    this.document = { styles: new StyleSharing(rules, reader), outer: null };
  }

  /** What rules of other trees could do to a host, a part or a slotted element here. Null if that is not known. */
  get crossing() {
    return this.#crossings[this.#crossings.length - 1];
  }

  /**
   * @param {ShadowRoot} root
   * @param {Scope} outer
   * @param {number} nodes how many have been walked
   * @returns {Scope}
   */
  enter(root, outer, nodes) {
    const styles = this.#stylesOf(sheetsOf(root), nodes);
    this.#crossings.push(this.crossing && styles.rules.complete ? joinReaches(this.crossing, styles.rules.crossing()) : null);
    return { styles, outer };
  }

  leave() {
    this.#crossings.pop();
  }

  /**
   * @param {CSSStyleSheet[]} sheets
   * @param {number} nodes
   */
  #stylesOf(sheets, nodes) {
    const numbers = this.#sheetNumbers;
    for (const sheet of sheets) if (!numbers.has(sheet)) numbers.set(sheet, numbers.size);
    const key = sheets.map((sheet) => numbers.get(sheet)).join();
    let styles = this.#known.get(key);
    if (!styles) {
      const rules = new RuleIndex(sheets, { inShadow: true, mostRules: SHADOW_RULES + SHADOW_RULES_PER_NODE * nodes - this.#rulesSeen });
      this.#rulesSeen += rules.rulesSeen;
      this.#known.set(key, (styles = new StyleSharing(rules, this.#reader)));
    }
    return styles;
  }
}
