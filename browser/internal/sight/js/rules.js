/* global readsFor, ownDocument, SelectorList, classKeys */
/* exported RuleIndex, sheetsOf, joinReaches, widen */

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
 * @property {Set<string>} unique selectors under which such an element cannot share its style; "*" if that cannot be asked
 * @property {Set<string>} uniqueBelow the same for its descendants, which may inherit a variable that differs for each
 */

/**
 * Stands for the elements that match the same rules, of those that the document was asked about.
 * @typedef {object} Match
 * @property {{entry: Entry, rest: Match}} [last] the last of those rules, and the Match of the others
 * @property {Map<Entry, Match>} next the same with one more
 */

const INERT_RULE = /^CSS(FontFace|Keyframes|LayerStatement|Page|Property|CounterStyle|Font\w+Values|ViewTransition|PositionTry|Function)Rule$/;

/** Values that can differ between elements which match the same rules, and escapes that could spell one. */
const PER_ELEMENT_VALUE = /attr\(|sibling-|random|\dcq|if\(|--[\w-]+\(|\\/i;

/** A string, which can spell nothing, or what could make a quotation mark something else than its start. */
const STRING_OR_DOUBT = /("(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*')|\\|\/\*|url\((?!["'])/gi;

const LINK_STATE = /:(link|visited)/;

/** @type {Selector} */
const EVERY_ELEMENT = { key: "*", subject: "*", pseudo: "", fickle: false };

/** Selectors that mean something else to `matches` than in their sheet. */
const UNASKABLE = /:host|:scope|&/;

/** @param {Document | ShadowRoot} root */
function sheetsOf(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets];
}

/**
 * Indexes a tree's style rules by the last tag, class or id in each
 * selector. It never decides a value, only which values need to be read.
 */
class RuleIndex {
  /** @type {Map<string, Entry[]>} */
  #byKey = new Map();
  /** @type {Map<string, Reach>} */
  #reachByKey = new Map();
  /** @type {Map<Element, Match>} */
  #matches = new Map();
  /** @type {Match} */
  #noMatch = { next: new Map() };
  /** @type {Entry[]} */
  #linkRules = [];
  /** Rules that may style an element of another tree. @type {Map<Entry["rule"], string>} */
  #crossing = new Map();
  /** @type {Reach | undefined} */
  #crossingReach;
  #selectors;
  #mostRules;
  #inShadow;
  #understood = true;
  /** The addresses of the sheets from other origins. @type {string[]} */
  unreadable = [];
  rulesSeen = 0;

  /**
   * @param {CSSStyleSheet[]} sheets
   * @param {{classes?: Set<string>, mostRules?: number, inShadow?: boolean}} options
   */
  constructor(sheets, { classes, mostRules = Infinity, inShadow = false }) {
    this.#selectors = new SelectorList(classes);
    this.#mostRules = mostRules;
    this.#inShadow = inShadow;
    for (const sheet of sheets) this.#addSheet(sheet);
  }

  /** False if some rule is not known; then nothing may be skipped. */
  get complete() {
    return this.#understood && this.unreadable.length === 0;
  }

  /** @param {string[]} texts that hold every rule of the unreadable sheets */
  addUnreadable(texts) {
    for (const text of texts) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(text);
      this.#addSheet(sheet);
    }
    this.unreadable = [];
  }

  /** @param {CSSStyleSheet} sheet */
  #addSheet(sheet) {
    if (sheet.href?.startsWith("file:")) return; // a web page cannot load it
    let rules;
    try {
      rules = sheet.cssRules;
    } catch {
      this.unreadable.push(sheet.href ?? "");
      return;
    }
    this.#addRules(rules, false, "*");
  }

  /**
   * @param {CSSRuleList} rules
   * @param {boolean} opaque
   * @param {string} outerSelector of the style rule that these are nested in
   */
  #addRules(rules, opaque, outerSelector) {
    const count = rules.length;
    if (this.rulesSeen + count > this.#mostRules) {
      this.#understood = false;
      return;
    }
    this.rulesSeen += count;
    for (let i = 0; i < count; i++) {
      const rule = rules[i];
      if (rule instanceof CSSStyleRule) {
        const { selectorText, cssRules } = rule;
        this.#add(selectorText, rule, opaque);
        if (cssRules.length) this.#addRules(cssRules, true, selectorText);
      } else {
        this.#addAtRule(rule, opaque, outerSelector);
      }
    }
  }

  /**
   * @param {CSSRule} rule
   * @param {boolean} opaque
   * @param {string} outerSelector
   */
  #addAtRule(rule, opaque, outerSelector) {
    if (rule instanceof CSSMediaRule) {
      if (mediaMatches(rule.conditionText)) this.#addRules(rule.cssRules, opaque, outerSelector);
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) this.#addSheet(rule.styleSheet);
    } else if (INERT_RULE.test(rule.constructor.name)) {
      return;
    } else if (rule instanceof CSSSupportsRule || rule instanceof CSSLayerBlockRule) {
      this.#addRules(rule.cssRules, opaque, outerSelector);
    } else if (rule instanceof CSSGroupingRule) {
      this.#addRules(rule.cssRules, true, rule instanceof CSSScopeRule ? "*" : outerSelector);
    } else if (rule instanceof CSSNestedDeclarations) {
      this.#add(outerSelector, rule, true);
    } else {
      this.#understood = false;
    }
  }

  /**
   * @param {string} list
   * @param {Entry["rule"]} rule
   * @param {boolean} nested
   */
  #add(list, rule, nested) {
    const selectors = this.#selectors.parse(list);
    for (let i = 0; i < selectors.length; i++) {
      const selector = selectors[i];
      const opaque = nested || UNASKABLE.test(selector.subject);
      const crosses = selector.pseudo === "::part" || (this.#inShadow && (opaque || selector.pseudo === "::slotted"));
      if (crosses) this.#crossing.set(rule, list);
      if (selector.key === "") continue;
      const entry = { selector, rule, opaque };
      const entries = this.#byKey.get(selector.key);
      if (entries) entries.push(entry);
      else this.#byKey.set(selector.key, [entry]);
      if (selector.fickle && LINK_STATE.test(selector.subject)) this.#linkRules.push(entry);
    }
  }

  /** What the rules could do to the tree's host, to what is slotted into it, and to the parts of trees inside it. */
  crossing() {
    if (!this.#crossingReach) {
      const reach = (this.#crossingReach = noReach());
      for (const [rule, list] of this.#crossing) {
        const pseudos = list.match(/::(?!slotted|part)[\w-]*/g) ?? [];
        for (const pseudo of ["", ...pseudos]) widen(reach, { selector: { ...EVERY_ELEMENT, pseudo }, rule, opaque: false });
      }
    }
    return this.#crossingReach;
  }

  /** @param {string} id */
  namesID(id) {
    return this.#byKey.has("#" + CSS.escape(id).toLowerCase());
  }

  /**
   * What the rules could do to any element of these names, apart from those in its Match.
   * @param {Names} names
   * @param {{style: CSSStyleDeclaration}} element
   * @returns {Reach}
   */
  reach({ tag, classes, id, inline }, element) {
    const keys = ["*", tag].concat(classes ? classKeys(classes) : []);
    if (id) keys.push("#" + CSS.escape(id));
    const reach = joinReaches(...keys.map((key) => this.#reachOf(key.toLowerCase())));
    if (inline) widen(reach, { selector: EVERY_ELEMENT, rule: { style: element.style }, opaque: false });
    return reach;
  }

  /** @param {string} key */
  #reachOf(key) {
    let reach = this.#reachByKey.get(key);
    if (!reach) {
      this.#reachByKey.set(key, (reach = noReach()));
      for (const entry of this.#byKey.get(key) ?? []) if (!this.#markMatches(entry)) widen(reach, entry);
    }
    return reach;
  }

  /**
   * Asks the document once which elements match a rule, where otherwise each would have to be
   * asked, or have its pseudo-elements read. It reports whether it did.
   * @param {Entry} entry
   */
  #markMatches({ selector, rule, opaque }) {
    const { subject, fickle, pseudo } = selector;
    if (this.#inShadow || opaque || subject === "*" || !(fickle || pseudo) || LINK_STATE.test(subject)) return false;
    let elements;
    try {
      elements = ownDocument.querySelectorAll(subject);
    } catch {
      return false;
    }
    const count = elements.length;
    if (count === 0 || !digest(rule).matters) return true;
    const entry = { selector: { ...selector, fickle: false }, rule, opaque };
    for (let i = 0; i < count; i++) {
      const before = this.matchOf(elements[i]);
      let after = before.next.get(entry);
      if (!after) before.next.set(entry, (after = { last: { entry, rest: before }, next: new Map() }));
      this.#matches.set(elements[i], after);
    }
    return true;
  }

  /**
   * It is complete once the reach of the element's names has been asked for.
   * @param {Element} element
   */
  matchOf(element) {
    return this.#matches.get(element) ?? this.#noMatch;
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

/** @type {Map<string, boolean>} */
const mediaAnswers = new Map();

/** @param {string} query */
function mediaMatches(query) {
  if (!mediaAnswers.has(query)) mediaAnswers.set(query, matchMedia(query).matches);
  return mediaAnswers.get(query);
}

/** @returns {Reach} */
function noReach() {
  return { reads: new Set(), partReads: new Set(), pseudos: new Set(), tests: new Set(), unique: new Set(), uniqueBelow: new Set() };
}

/** @param {Reach[]} reaches */
function joinReaches(...reaches) {
  const joined = noReach();
  for (const name of /** @type {(keyof Reach)[]} */ (Object.keys(joined))) {
    for (const reach of reaches) if (reach[name].size > 0) reach[name].forEach(Set.prototype.add, joined[name]);
  }
  return joined;
}

/**
 * @param {Reach} reach
 * @param {Entry} entry
 */
function widen(reach, { selector, rule, opaque }) {
  const { reads, setsVariables, perElement, matters } = digest(rule);
  if (!matters) return;
  for (const read of reads) (selector.pseudo ? reach.partReads : reach.reads).add(read);
  const generated = selector.pseudo === "::before" || selector.pseudo === "::after";
  if (selector.pseudo && (!generated || reads.includes("content"))) reach.pseudos.add(selector.pseudo);
  const subject = opaque ? "*" : selector.subject;
  if (opaque || perElement) reach.unique.add(subject);
  else if (selector.fickle) reach.tests.add(subject);
  if (perElement && setsVariables) reach.uniqueBelow.add(subject);
}

/** @param {string} declarations */
function differsByElement(declarations) {
  const withoutStrings = () => declarations.replace(STRING_OR_DOUBT, (_, string) => (string ? "" : "\\"));
  return PER_ELEMENT_VALUE.test(declarations) && PER_ELEMENT_VALUE.test(withoutStrings());
}

/** @type {Map<Entry["rule"], {reads: string[], setsVariables: boolean, perElement: boolean, matters: boolean}>} */
const digests = new Map();

/** @param {Entry["rule"]} rule */
function digest(rule) {
  let found = digests.get(rule);
  if (!found) {
    const style = rule.style;
    /** @type {Set<string>} */
    const reads = new Set();
    found = { reads: [], setsVariables: false, perElement: false, matters: false };
    for (let i = 0, count = style.length; i < count; i++) {
      const property = style.item(i);
      if (property.startsWith("--")) found.setsVariables = true;
      else if (property === "display") found.matters = true; // it is always read, but it tells elements apart
      else readsFor(property).forEach(Set.prototype.add, reads);
    }
    found.reads = [...reads];
    found.matters ||= found.setsVariables || found.reads.length > 0;
    found.perElement = found.matters && differsByElement(style.cssText);
    digests.set(rule, found);
  }
  return found;
}
