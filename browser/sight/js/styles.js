/* global RuleIndex, everyRead, isModelled, unshadowed, ownDocument, UA_READS, FORM_TAGS, inSRGB, FIELD_BREAK */
/* exported StyleReader */

/**
 * A computed style, shared by all elements that match the same rules under the
 * same chain of ancestors.
 * @typedef {object} Styled
 * @property {number} id the number of its record
 * @property {boolean} drawsChildren
 * @property {boolean} skipsLayout content-visibility is auto
 * @property {Map<Kind | string, Styled> | null} children null where nothing below may be shared
 */

/**
 * What elements of one tag, class, id and style attribute have in common.
 * @typedef {object} Kind
 * @property {number} number
 * @property {string[]} reads
 * @property {string[]} pseudos
 * @property {string[]} tests
 * @property {string} anyTest
 * @property {boolean} unique
 */

const STANDARD_MARKER = /^(none|disc|circle|square|decimal(-leading-zero)?|(lower|upper)-(alpha|latin|roman)|disclosure-(open|closed))$/;
const GENERATED = ["::before", "::after"];
const LINE_PSEUDOS = ["::first-line", "::first-letter"];
const LINE_READS = `-webkit-text-fill-color background-color background-image font-size font-family line-height opacity
  letter-spacing word-spacing text-shadow text-decoration-thickness margin float`.split(/\s+/);

/** Reads computed styles, as few of them as is sound, and writes their records. */
class StyleReader {
  #rules = new RuleIndex();
  /** @type {Map<string, Kind>} */
  #kinds = new Map();
  /** @type {Map<string, number>} */
  #ids = new Map();
  /** @type {Map<string, string>} */
  #initial = new Map();
  #out;

  /** @param {string[]} out the records */
  constructor(out) {
    this.#out = out;
    const root = unshadowed(ownDocument.documentElement);
    const probe = new Image();
    probe.style.cssText = "all: initial !important; display: none !important";
    root.append(probe);
    const style = getComputedStyle(probe);
    for (const read of everyRead()) if (!isModelled(read)) this.#initial.set(read, style.getPropertyValue(read));
    probe.style.cssText += "color-scheme: inherit !important; color: Canvas !important";
    /** The colour under a page that paints no background. */
    this.canvas = inSRGB(style.color);
    probe.remove();
  }

  /**
   * The style of an element, from as few reads as its rules allow.
   * @param {Element} element
   * @param {{tag: string, classes: string, id: string, inline: string}} names
   * @param {Styled} parent
   */
  shared(element, { tag, classes, id, inline }, parent) {
    if (!this.#rules.complete || !(element instanceof HTMLElement) || !isPlain(element, tag)) {
      return this.whole(element, tag, classes, parent, "");
    }
    const styledID = id && this.#rules.namesID(id) ? id : "";
    const name = inline || styledID ? JSON.stringify([tag, classes, styledID, inline]) : classes ? `${tag} ${classes}` : tag;
    let kind = this.#kinds.get(name);
    if (!kind) {
      kind = this.#kindOf(tag, classes, styledID, inline ? unshadowed(element).style : undefined);
      this.#kinds.set(name, kind);
    }
    const siblings = kind.unique ? null : parent.children;
    const key = siblings && kind.anyTest ? matchKey(unshadowed(element), kind) : kind;
    let styled = siblings?.get(key);
    if (!styled) {
      styled = this.#read(element, [tag, classes], kind.reads, kind.pseudos, Boolean(siblings));
      siblings?.set(key, styled);
    }
    return styled;
  }

  /**
   * The style of an element that anything might have styled.
   * @param {Element} element
   * @param {string} tag
   * @param {string} classes
   * @param {Styled | null} parent null if the descendants cannot share styles either
   * @param {string} doubt a reason for the pixel check, or ""
   */
  whole(element, tag, classes, parent, doubt) {
    const fields = [tag, classes];
    if (doubt === "visited") {
      const colors = parent && !ownDocument.body?.hasAttribute("vlink") ? this.#rules.visitedColors(element) : null;
      fields.push(...(colors ? ["visited-colors", colors.join(" ")] : ["?visited", ""]));
    } else if (doubt) {
      fields.push("?" + doubt, "");
    }
    if (!(element instanceof HTMLElement && (isPlain(element, tag) || FORM_TAGS.has(tag)))) fields.push("?element", "");
    if (/^(no|off|noscroll)$/i.test(unshadowed(element).getAttribute("scrolling") ?? "")) fields.push("?unscrollable", "");
    if (element instanceof SVGGraphicsElement) fields.push("svg-matrix", svgMatrix(element));
    if (!parent || !this.#rules.complete) {
      return this.#read(element, fields, everyRead(), [...GENERATED, ...LINE_PSEUDOS, "::marker"], false);
    }
    const view = /** @type {HTMLElement} */ (unshadowed(element));
    const reach = this.#rules.reach(tag, classes, view.id, view.style);
    const pseudos = tag === "q" ? new Set([...reach.pseudos, ...GENERATED]) : reach.pseudos;
    return this.#read(element, fields, everyRead(), [...pseudos], !reach.unique && parent.children !== null);
  }

  /**
   * The style of an element that is not drawn, or of a part of one.
   * @param {string} tag
   * @param {string} classes
   * @returns {Styled}
   */
  undrawn(tag, classes) {
    return { id: this.#record([tag, classes, "display", "none"]), drawsChildren: false, skipsLayout: false, children: null };
  }

  /**
   * @param {string} tag
   * @param {string} classes
   * @param {string} id
   * @param {CSSStyleDeclaration | undefined} inline
   * @returns {Kind}
   */
  #kindOf(tag, classes, id, inline) {
    const { reads, pseudos, tests, unique } = this.#rules.reach(tag, classes, id, inline);
    UA_READS.get(tag)?.forEach((read) => reads.add(read));
    if (tag === "a") tests.push(":any-link");
    return { number: this.#kinds.size, reads: [...reads], pseudos: [...pseudos], tests, anyTest: tests.join(), unique };
  }

  /**
   * @param {Element} element
   * @param {string[]} fields the tag and the classes, then pairs of name and value
   * @param {string[]} reads
   * @param {string[]} pseudos
   * @param {boolean} sharesBelow
   * @returns {Styled}
   */
  #read(element, fields, reads, pseudos, sharesBelow) {
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none") return this.undrawn(fields[0], fields[1]);
    const skipsLayout = reads.includes("content-visibility") && style.contentVisibility === "auto";
    this.#addValues(fields, style, reads);
    const hasLines = display !== "inline" && display !== "contents";
    if (hasLines && LINE_PSEUDOS.some((pseudo) => pseudos.includes(pseudo) && restyles(element, pseudo, style))) {
      fields.push("?first-line", LINE_PSEUDOS.map((pseudo) => getComputedStyle(element, pseudo).fontFamily).join("\n"));
    }
    const parts = GENERATED.filter((pseudo) => pseudos.includes(pseudo));
    if (display.includes("list-item") && hasOwnMarker(element, style, pseudos)) parts.push("::marker");
    if (fields[0] === "details") parts.push("::details-content");
    if (reads.includes("overlay") && style.getPropertyValue("overlay") === "auto") parts.push("::backdrop");
    for (const part of parts) {
      const partStyle = getComputedStyle(element, part);
      if (partStyle.content === "none" && part !== "::backdrop" && part !== "::details-content") continue;
      fields.push(part, "");
      this.#addValues(fields, partStyle, everyRead());
    }
    return { id: this.#record(fields), drawsChildren: true, skipsLayout, children: sharesBelow ? new Map() : null };
  }

  /**
   * @param {string[]} fields
   * @param {CSSStyleDeclaration} style
   * @param {string[]} reads
   */
  #addValues(fields, style, reads) {
    const display = style.display;
    fields.push("display", display);
    for (const read of reads) {
      // A box's margins and padding are in its measured size.
      if ((read === "margin" || read === "padding") && display !== "inline") continue;
      const value = style.getPropertyValue(read);
      if (read.endsWith("-color")) fields.push(read, inSRGB(value));
      else if (isModelled(read)) fields.push(read, read === "content" ? value : shortened(value));
      else if (value !== (this.#initial.get(read) ?? "")) fields.push("?" + read, shortened(value));
    }
  }

  /** @param {string[]} fields */
  #record(fields) {
    fields[1] = fields[1].replace(/[\b\f]/g, " ");
    const record = "S" + fields.join(FIELD_BREAK);
    let id = this.#ids.get(record);
    if (id === undefined) {
      this.#ids.set(record, (id = this.#ids.size));
      this.#out.push(record.replaceAll("\b", ""));
    }
    return id;
  }
}

/**
 * @param {HTMLElement} element
 * @param {string} tag
 */
function isPlain(element, tag) {
  return UA_READS.has(tag) || tag.includes("-") || element instanceof HTMLUnknownElement;
}

/**
 * Tells apart elements of one kind that match different rules.
 * @param {Element} element
 * @param {Kind} kind
 */
function matchKey(element, kind) {
  if (!element.matches(kind.anyTest)) return kind;
  let key = kind.number + ":";
  for (const test of kind.tests) key += element.matches(test) ? "1" : "0";
  return key;
}

/**
 * Whether the first line or letter is styled apart from the rest.
 * @param {Element} element
 * @param {string} pseudo
 * @param {CSSStyleDeclaration} own
 */
function restyles(element, pseudo, own) {
  const style = getComputedStyle(element, pseudo);
  return LINE_READS.some((read) => {
    const value = style.getPropertyValue(read);
    const unset = /^(background|opacity|margin|float|text-decoration)/.test(read);
    return unset ? !/^(none|auto|0px|1|rgba\(0, 0, 0, 0\))$/.test(value) : value !== own.getPropertyValue(read);
  });
}

/**
 * Whether a list item's marker could be more than a bullet or a number.
 * @param {Element} element
 * @param {CSSStyleDeclaration} own
 * @param {string[]} pseudos
 */
function hasOwnMarker(element, own, pseudos) {
  if (!STANDARD_MARKER.test(own.listStyleType)) return true;
  return pseudos.includes("::marker") && getComputedStyle(element, "::marker").content !== "normal";
}

/** @param {SVGGraphicsElement} element */
function svgMatrix(element) {
  const { a, b, c, d } = element.getScreenCTM() ?? new DOMMatrix();
  return `matrix(${a}, ${b}, ${c}, ${d}, 0, 0)`;
}

/**
 * A value without the bulk of any data: address in it.
 * @param {string} value
 */
function shortened(value) {
  return value.length > 2000 && value.includes("url(") ? "url()" : value;
}
