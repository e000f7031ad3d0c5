/* global copiesText, joinReaches, widen, everyRead, unshadowed, isSelector, MODELLED_READS, UA_READS, UA_TESTS, WIDGET_TAGS, EVERY_PSEUDO, HTML_NAMESPACE */
/* exported StyleSharing */

/**
 * What decides which rules may match an element.
 * @typedef {{tag: string, classes: string, id: string, inline: string, dir: string, href: string | null}} Names
 */

/**
 * What to read of the elements that have the same names and the same Match.
 * @typedef {object} Plan
 * @property {Reach} reach
 * @property {Iterable<string>} reads
 * @property {Iterable<string>} partReads for their pseudo-elements and the insides of fields
 * @property {Set<string>} pseudos
 * @property {string[]} tests
 * @property {string} anyTest
 * @property {string} unique a selector list, as in Reach
 * @property {string} uniqueBelow
 * @property {number} number
 */

/**
 * Decides how little of each element's style may be read. Elements that match
 * the same rules under the same chain of ancestors have the same style, and a
 * property that no rule could set on an element is inherited or initial.
 */
class StyleSharing {
  /** By tag, then by the other names. @type {Map<string, Map<string, {reach: Reach, plans: Map<Match, Plan>}>>} */
  #kinds = new Map();
  #planCount = 0;

  /**
   * @param {RuleIndex} rules those of one tree
   * @param {StyleReader} reader
   */
  constructor(rules, reader) {
    this.rules = rules;
    this.reader = reader;
  }

  /**
   * The style of an element that only its tree's rules and its style attribute have styled.
   * @param {Element} element
   * @param {Names} names
   * @param {Styled} parent
   */
  plain(element, names, parent) {
    const isKnown = element.namespaceURI === HTML_NAMESPACE ? isPlain(element, names.tag) : isPlainIcon(element);
    if (!this.rules.complete || !isKnown) return this.special(element, names, parent, []);
    const plan = this.#plan(element, names);
    const view = names.tag === "form" ? unshadowed(element) : element;
    const key = plan.anyTest ? matchKey(view, plan) : plan;
    let styled = key && parent.children?.get(key);
    if (!styled) {
      const fields = names.tag === "svg" ? [names.tag, names.classes, "?element", ""] : [names.tag, names.classes];
      styled = this.reader.read(element, fields, plan, parent.children !== null && !mayMatch(view, plan.uniqueBelow));
      if (key) parent.children?.set(key, styled);
    }
    return styled;
  }

  /**
   * The style of an element that the browser or another tree, too, may have styled in many ways.
   * @param {Element} element
   * @param {Names} names
   * @param {Styled} parent
   * @param {string[]} facts more pairs for its record
   * @param {Reach} [crossing] what the rules of other trees could do to it
   */
  special(element, names, parent, facts, crossing) {
    if (!this.rules.complete || !(element instanceof HTMLElement)) return this.unknown(element, names, facts);
    const own = this.#plan(element, names).reach;
    const { reads, partReads, pseudos, uniqueBelow } = crossing ? joinReaches(own, crossing) : own;
    if (names.tag === "q") pseudos.add("::before").add("::after");
    const plan = { reads: new Set([...MODELLED_READS, ...reads]), partReads, pseudos };
    return this.reader.read(element, fieldsOf(element, names, facts), plan, parent.children !== null && !mayMatch(unshadowed(element), [...uniqueBelow].join()));
  }

  /**
   * The style of an element that anything might have styled.
   * @param {Element} element
   * @param {Names} names
   * @param {string[]} facts
   */
  unknown(element, names, facts) {
    const plan = { reads: everyRead(), partReads: everyRead(), pseudos: EVERY_PSEUDO };
    return this.reader.read(element, fieldsOf(element, names, facts), plan, false);
  }

  /**
   * The style of a part of a field, which rules reach as a pseudo-element of the field.
   * @param {Element} element
   * @param {Names} names
   * @param {Styled} parent
   */
  part(element, names, parent) {
    const plan = { reads: new Set([...MODELLED_READS, ...parent.partReads]), partReads: parent.partReads, pseudos: new Set() };
    return this.reader.read(element, fieldsOf(element, names, []), plan, false);
  }

  /**
   * A link to the page itself counts as visited.
   * @param {Element} element
   * @param {Names} names
   * @param {Styled} parent
   */
  visited(element, names, parent) {
    const colors = this.rules.visitedColors(element);
    return this.special(element, names, parent, colors ? ["visited-colors", colors.join(" ")] : ["?visited", ""]);
  }

  /**
   * @param {Element} element
   * @param {Names} names
   */
  #plan(element, names) {
    const { tag, classes, inline, dir } = names;
    let kinds = this.#kinds.get(tag);
    if (!kinds) this.#kinds.set(tag, (kinds = new Map()));
    const id = names.id && this.rules.namesID(names.id) ? names.id : "";
    const bareAnchor = tag === "a" && names.href === null; // the browser styles only those with an address
    const name = id || inline || dir || bareAnchor || classes.startsWith("[") ? JSON.stringify([classes, id, inline, dir, bareAnchor]) : classes;
    let kind = kinds.get(name);
    if (!kind) kinds.set(name, (kind = { reach: this.rules.reach(names, unshadowed(/** @type {HTMLElement} */ (element))), plans: new Map() }));
    const match = this.rules.matchOf(element);
    let plan = kind.plans.get(match);
    if (!plan) {
      const reach = joinReaches(kind.reach);
      for (let at = match.last; at; at = at.rest.last) widen(reach, at.entry);
      kind.plans.set(match, (plan = newPlan(reach, names, this.#planCount++)));
    }
    return plan;
  }
}

/**
 * @param {Reach} reach what the page's rules could do, to which this adds the browser's
 * @param {Names} names
 * @param {number} number
 * @returns {Plan}
 */
function newPlan(reach, { tag, dir }, number) {
  const { reads, partReads, pseudos, unique, uniqueBelow } = reach;
  for (const read of UA_READS.get(tag) ?? []) reads.add(read);
  const tests = [...reach.tests, ...(UA_TESTS.get(tag) ?? [])];
  if (dir) {
    reads.add("direction").add("unicode-bidi");
    tests.push(":dir(rtl)");
  }
  const anyTest = [...tests, ...unique].join();
  const sharing = !anyTest || isSelector(anyTest) ? { anyTest, unique: [...unique].join() } : { anyTest: "*", unique: "*" };
  return { reach, reads: [...reads], partReads, pseudos, tests, ...sharing, uniqueBelow: [...uniqueBelow].join(), number };
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function isPlain(element, tag) {
  return UA_READS.has(tag) || tag.includes("-") || element instanceof HTMLUnknownElement;
}

/** Attributes of a drawing that do not style it, or only colour its shapes. */
const ICON_ATTRIBUTE = /^(class|id|style|viewBox|preserveAspectRatio|x|y|width|height|enable-background|xml:space|xmlns(:\w+)?|version|role|focusable|fill(-rule)?|stroke(-[a-z]+)?|(aria|data)-.*)$/;

/**
 * Whether an element is an outermost drawing that has no text, and no style but what rules give it.
 * @param {Element} element
 */
function isPlainIcon(element) {
  const isDrawing = element instanceof SVGSVGElement && element.parentElement instanceof HTMLElement;
  return isDrawing && element.getAttributeNames().every((name) => ICON_ATTRIBUTE.test(name)) && !element.querySelector("text, foreignObject, set, animate") && !copiesText(element);
}

/**
 * @param {Element} view
 * @param {string} selectors a list, which may be empty or one that cannot be asked
 */
function mayMatch(view, selectors) {
  try {
    return selectors !== "" && view.matches(selectors);
  } catch {
    return true;
  }
}

/**
 * Tells apart elements of one plan that match different rules. It is null for one that is like no other.
 * @param {Element} view
 * @param {Plan} plan
 */
function matchKey(view, plan) {
  if (!view.matches(plan.anyTest)) return plan;
  if (mayMatch(view, plan.unique)) return null;
  return `${plan.number}:${plan.tests.map((test) => Number(view.matches(test))).join("")}`;
}

/**
 * The start of the record of an element that is not plain.
 * @param {Element} element
 * @param {Names} names
 * @param {string[]} facts
 */
function fieldsOf(element, { tag, classes }, facts) {
  const fields = [tag, classes, ...facts];
  if (!(element instanceof HTMLElement && (isPlain(element, tag) || WIDGET_TAGS.has(tag)))) fields.push("?element", "");
  if (tag.endsWith("frame") && /^(no|off|noscroll)$/i.test(element.getAttribute("scrolling") ?? "")) fields.push("?unscrollable", "");
  if (!(element instanceof HTMLElement) && element instanceof SVGGraphicsElement) {
    const { a, b, c, d } = element.getScreenCTM() ?? new DOMMatrix();
    fields.push("svg-matrix", `matrix(${a}, ${b}, ${c}, ${d}, 0, 0)`);
  }
  return fields;
}
