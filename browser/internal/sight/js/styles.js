/* global unmodelledSoFar, unshadowed, ownDocument, inSRGB, MODELLED_READS, FIELD_BREAK */
/* exported StyleReader, EVERY_PSEUDO, canvasColor */

/**
 * A computed style, as far as the walk needs it.
 * @typedef {object} Styled
 * @property {string} record the record of an element that has it
 * @property {boolean} drawsChildren
 * @property {boolean} folded it is a closed details, which draws only its summary
 * @property {boolean} skipsLayout content-visibility is auto
 * @property {Iterable<string>} partReads
 * @property {Map<Plan | string, Styled> | null} children null where nothing below may be shared
 */

const HOLDS_COLORS = new Set(["background-image", "box-shadow", "text-shadow"]);
const MODERN_COLOR = /\b(?:color|(?:ok)?l(?:ab|ch))\([^()]*\)/g;
const GENERATED = ["::before", "::after"];
const LINE_PSEUDOS = ["::first-line", "::first-letter"];
const EVERY_PSEUDO = new Set([...GENERATED, ...LINE_PSEUDOS, "::marker"]);
const STANDARD_MARKER = /^(none|disc|circle|square|decimal(-leading-zero)?|(lower|upper)-(alpha|latin|roman)|disclosure-(open|closed))$/;

/** What a first line or letter may set: these it would otherwise inherit, and those it would not have. */
const LINE_INHERITS = `-webkit-text-fill-color font-size font-size-adjust font-family line-height letter-spacing word-spacing
  text-shadow -webkit-text-stroke-width visibility`.split(/\s+/);
const LINE_LACKS = `background-color background-image opacity text-decoration-thickness margin padding border-width box-shadow
  float initial-letter`.split(/\s+/);

/** Reads computed styles and writes their records. */
class StyleReader {
  /** @type {Map<string, string>} */
  #records = new Map();
  #out;

  /** @param {string[]} out the records */
  constructor(out) {
    this.#out = out;
  }

  /**
   * @param {Element} element
   * @param {string[]} fields the tag and the classes, then pairs of name and value
   * @param {Pick<Plan, "reads" | "partReads" | "pseudos">} plan
   * @param {boolean} sharesBelow
   * @returns {Styled}
   */
  read(element, fields, { reads, partReads, pseudos }, sharesBelow) {
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none") return this.undrawn(fields[0], fields[1]);
    addValues(fields, style, display, reads);
    const skipsLayout = valueIn(fields, "content-visibility") === "auto";
    const parts = pseudos.size ? GENERATED.filter((pseudo) => pseudos.has(pseudo)) : [];
    if (display.includes("list-item") && hasOwnMarker(element, style, pseudos)) parts.push("::marker");
    if (fields[0] === "details") parts.push("::details-content");
    if (valueIn(fields, "overlay") === "auto") parts.push("::backdrop");
    if (pseudos.size && display !== "inline" && LINE_PSEUDOS.some((pseudo) => pseudos.has(pseudo) && restyles(element, pseudo, style))) {
      fields.push("?first-line", LINE_PSEUDOS.map((pseudo) => getComputedStyle(element, pseudo).fontFamily).join("\n"));
    }
    let folded = false;
    for (const part of parts) {
      const partStyle = getComputedStyle(element, part);
      if (GENERATED.includes(part) && partStyle.content === "none") continue;
      if (part === "::details-content") folded = partStyle.contentVisibility === "hidden" && partStyle.display === "block";
      fields.push(part, "");
      // The browser's own sheet gives generated content nothing but a quotation's marks.
      addValues(fields, partStyle, partStyle.display, new Set([...(GENERATED.includes(part) ? ["content"] : MODELLED_READS), ...partReads]));
    }
    return { record: this.#record(fields), drawsChildren: true, folded, skipsLayout, partReads, children: sharesBelow ? new Map() : null };
  }

  /**
   * The style of an element that is not drawn.
   * @param {string} tag
   * @param {string} classes
   * @returns {Styled}
   */
  undrawn(tag, classes) {
    const record = this.#record([tag, classes, "display", "none"]);
    return { record, drawsChildren: false, folded: false, skipsLayout: false, partReads: [], children: null };
  }

  /** @param {string[]} fields */
  #record(fields) {
    fields[1] = fields[1].replace(/[\b\f]/g, " ");
    const definition = "S" + fields.join(FIELD_BREAK);
    let record = this.#records.get(definition);
    if (record === undefined) {
      this.#records.set(definition, (record = "E" + this.#records.size));
      this.#out.push(definition.replaceAll("\b", ""));
    }
    return record;
  }
}

/**
 * @param {string[]} fields
 * @param {string} name
 */
function valueIn(fields, name) {
  const at = fields.indexOf(name, 2);
  return at < 0 ? "" : fields[at + 1];
}

/**
 * @param {string[]} fields
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {Iterable<string>} reads
 */
function addValues(fields, style, display, reads) {
  fields.push("display", display);
  for (const read of reads) {
    // A block's margins and padding are in its measured size.
    if ((read === "margin" || read === "padding") && !display.startsWith("inline")) continue;
    const value = style.getPropertyValue(read);
    if (read.endsWith("-color")) fields.push(read, inSRGB(value));
    else if (HOLDS_COLORS.has(read)) fields.push(read, shortened(value).replace(MODERN_COLOR, inSRGB));
    else if (MODELLED_READS.has(read)) fields.push(read, read === "content" ? value : shortened(value));
    else if (value !== "none" && value !== initialValue(read)) fields.push("?" + read, shortened(value));
    if (read === "background-image" && value !== "none") fields.push("background-place", placeOf(style));
  }
}

/**
 * The width and the offset of a background picture that is drawn once in the padding box, or else nothing.
 * @param {CSSStyleDeclaration} style
 */
function placeOf(style) {
  const layers = style.backgroundRepeat + style.backgroundOrigin + style.backgroundAttachment;
  return layers === "no-repeatpadding-boxscroll" ? `${style.backgroundSize.split(" ")[0]} ${style.backgroundPositionX}` : "";
}

/**
 * Reads the style of an element of our own, which is gone again before the page's rules can notice it.
 * @template T
 * @param {string} declarations
 * @param {(style: CSSStyleDeclaration) => T} read
 */
function probe(declarations, read) {
  const element = new Image();
  element.style.cssText = `all: initial !important; display: none !important; ${declarations}`;
  unshadowed(ownDocument.documentElement).append(element);
  const result = read(getComputedStyle(element));
  element.remove();
  return result;
}

/** Every border resets the first, and a probe costs a layout. */
const initialValues = new Map([["border-image-outset", "0"]]);

/** @param {string} property an unmodelled one */
function initialValue(property) {
  if (!initialValues.has(property)) {
    probe("", (style) => {
      for (const read of [property, ...unmodelledSoFar()]) initialValues.set(read, style.getPropertyValue(read));
    });
  }
  return initialValues.get(property);
}

/** The colour under a page that paints no background. */
function canvasColor() {
  const plain = getComputedStyle(ownDocument.documentElement).colorScheme === "normal";
  if (plain && !ownDocument.querySelector("meta[name=color-scheme i]")) return "rgb(255, 255, 255)";
  return probe("color-scheme: inherit !important; color: Canvas !important", (style) => inSRGB(style.color));
}

/**
 * Whether the first line or letter is styled apart from the rest.
 * @param {Element} element
 * @param {string} pseudo
 * @param {CSSStyleDeclaration} own
 */
function restyles(element, pseudo, own) {
  const style = getComputedStyle(element, pseudo);
  return (
    LINE_INHERITS.some((read) => style.getPropertyValue(read) !== own.getPropertyValue(read)) ||
    LINE_LACKS.some((read) => !/^(|none|normal|auto|0px|1|rgba\(0, 0, 0, 0\))$/.test(style.getPropertyValue(read)))
  );
}

/**
 * Whether a list item's marker could be more than a bullet or a number.
 * @param {Element} element
 * @param {CSSStyleDeclaration} own
 * @param {Set<string>} pseudos
 */
function hasOwnMarker(element, own, pseudos) {
  if (!STANDARD_MARKER.test(own.listStyleType)) return true;
  return pseudos.has("::marker") && getComputedStyle(element, "::marker").content !== "normal";
}

/**
 * A value without the bulk of any data: address in it.
 * @param {string} value
 */
function shortened(value) {
  return value.length > 2000 && value.includes("url(") ? "url()" : value;
}
