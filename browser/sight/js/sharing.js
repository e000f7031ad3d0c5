/* global RuleIndex, StyleReader, everyRead, unshadowed, MODELLED_READS, UA_READS, WIDGET_TAGS, EVERY_PSEUDO */
/* exported StyleSharing */

/**
 * What decides which rules may match an element.
 * @typedef {{tag: string, classes: string, id: string, inline: string}} Names
 */

/**
 * What to read of the elements that have the same names.
 * @typedef {object} Plan
 * @property {Iterable<string>} reads
 * @property {Iterable<string>} partReads for their pseudo-elements and the insides of fields
 * @property {Set<string>} pseudos
 * @property {string[]} tests
 * @property {string} anyTest
 * @property {boolean} unique
 */

const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";

/**
 * Decides how little of each element's style may be read. Elements that match
 * the same rules under the same chain of ancestors have the same style, and a
 * property that no rule could set on an element is inherited or initial.
 */
class StyleSharing {
  #rules = new RuleIndex();
  /** By tag, then by the other names. @type {Map<string, Map<string, Plan>>} */
  #plans = new Map();

  /** @param {string[]} out the records */
  constructor(out) {
    this.reader = new StyleReader(out);
  }

  /**
   * The style of an element that only the document's rules and its style attribute have styled.
   * @param {Element} element
   * @param {Names} names
   * @param {Styled} parent
   */
  plain(element, names, parent) {
    if (!this.#rules.complete || element.namespaceURI !== HTML_NAMESPACE) return this.special(element, names, parent, []);
    const plan = this.#plan(element, names);
    if (!plan) return this.special(element, names, parent, []);
    const siblings = plan.unique ? null : parent.children;
    if (!siblings) return this.reader.read(element, [names.tag, names.classes], plan, false);
    const key = plan.anyTest ? matchKey(names.tag === "form" ? unshadowed(element) : element, names, plan) : plan;
    let styled = siblings.get(key);
    if (!styled) {
      styled = this.reader.read(element, [names.tag, names.classes], plan, true);
      siblings.set(key, styled);
    }
    return styled;
  }

  /**
   * The style of an element that the browser, too, may have styled in many ways.
   * @param {Element} element
   * @param {Names} names
   * @param {Styled} parent
   * @param {string[]} facts more pairs for its record
   */
  special(element, names, parent, facts) {
    if (!this.#rules.complete || !(element instanceof HTMLElement)) return this.unknown(element, names, facts);
    const { reads, partReads, pseudos, unique } = this.#rules.reach(names, unshadowed(element));
    if (names.tag === "q") pseudos.add("::before").add("::after");
    const plan = { reads: new Set([...MODELLED_READS, ...reads]), partReads, pseudos };
    return this.reader.read(element, fieldsOf(element, names, facts), plan, !unique && parent.children !== null);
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
    const colors = this.#rules.visitedColors(element);
    return this.special(element, names, parent, colors ? ["visited-colors", colors.join(" ")] : ["?visited", ""]);
  }

  /**
   * @param {Element} element
   * @param {Names} names
   * @returns {Plan | undefined} nothing unless the element is plain
   */
  #plan(element, names) {
    const { tag, classes, inline } = names;
    let plans = this.#plans.get(tag);
    if (!plans) this.#plans.set(tag, (plans = new Map()));
    const id = names.id && this.#rules.namesID(names.id) ? names.id : "";
    const name = id || inline || classes.startsWith("[") ? JSON.stringify([classes, id, inline]) : classes;
    let plan = plans.get(name);
    if (!plan && isPlain(element, tag)) {
      const { reads, partReads, pseudos, tests, unique } = this.#rules.reach(names, unshadowed(/** @type {HTMLElement} */ (element)));
      for (const read of UA_READS.get(tag) ?? []) reads.add(read);
      plan = { reads: [...reads], partReads, pseudos, tests: [...tests], anyTest: [...tests].join(), unique };
      plans.set(name, plan);
    }
    return plan;
  }
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function isPlain(element, tag) {
  return UA_READS.has(tag) || tag.includes("-") || element instanceof HTMLUnknownElement;
}

/**
 * Tells apart elements of one plan that match different rules.
 * @param {Element} view
 * @param {Names} names
 * @param {Plan} plan
 */
function matchKey(view, names, plan) {
  if (!view.matches(plan.anyTest)) return plan;
  return JSON.stringify([names.tag, names.classes, names.inline, plan.tests.filter((test) => view.matches(test))]);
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
