/* global tidy, STYLING_ATTRIBUTE, FIELD_BREAK */
/* exported AttributeReader, showsWords */

const UNDRAWN_ATTRIBUTE = /^(title$|aria-|data-|content$|placeholder$|value$|label$|summary$)/;
const WORDLESS_INPUT = /^(hidden|password|checkbox|radio|range|color|image)$/;
const SHORTEST_UNDRAWN = 12;
const LONGEST_ADDRESS = 8192;

/** @typedef {{kept: boolean, styling: boolean, undrawn: boolean}} AttributeUse */

/** Reads one element's attributes at a time, into its own fields. */
class AttributeReader {
  tag = "";
  classes = "";
  id = "";
  inline = "";
  dir = "";
  /** @type {string | null} as it is written */
  href = null;
  /** Some attribute styles the element. */
  styling = false;
  /** Rules from outside its shadow tree may name it. */
  isPart = false;
  /** The records of the kept attributes. @type {string[]} */
  records = [];

  /** @type {Map<string, AttributeUse>} */
  #uses = new Map();
  /** @type {Set<string>} */
  #undrawn = new Set();
  #keep;
  #out;

  /**
   * @param {string[]} keep
   * @param {string[]} out the records
   */
  constructor(keep, out) {
    this.#keep = keep;
    this.#out = out;
  }

  /**
   * @param {Element} view
   * @param {string} tag
   */
  read(view, tag) {
    this.tag = tag;
    this.classes = this.id = this.inline = this.dir = "";
    this.href = null;
    this.styling = this.isPart = false;
    if (this.records.length) this.records = [];
    const names = view.getAttributeNames();
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      const value = view.getAttribute(name) ?? "";
      if (name === "class") this.classes = value;
      else if (name === "style") this.inline = value;
      else if (name === "href" || name === "src") this.#address(view, name, value);
      else this.#other(view, name, value);
    }
  }

  /**
   * Records text that is never drawn, if it is long enough to say something.
   * @param {string} text
   */
  noteUndrawn(text) {
    if (text.length < SHORTEST_UNDRAWN || this.#undrawn.has(text)) return;
    this.#undrawn.add(text);
    this.#out.push("U" + tidy(text));
  }

  /**
   * @param {Element} view
   * @param {"href" | "src"} name
   * @param {string} value
   */
  #address(view, name, value) {
    if (name === "href") this.href = value;
    if (value.length > LONGEST_ADDRESS) return;
    const known = /** @type {HTMLAnchorElement & HTMLImageElement} */ (view)[name];
    const resolved = typeof known === "string" ? known : URL.parse(value, view.baseURI)?.href;
    this.records.push("A" + name + FIELD_BREAK + tidy(resolved ?? value));
  }

  /**
   * @param {Element} view
   * @param {string} name
   * @param {string} value
   */
  #other(view, name, value) {
    let use = this.#uses.get(name);
    if (!use) {
      // A box's live state stands in for its checked attribute.
      const kept = this.#keep.includes(name) && name !== "checked";
      use = { kept, styling: STYLING_ATTRIBUTE.test(name), undrawn: UNDRAWN_ATTRIBUTE.test(name) };
      this.#uses.set(name, use);
    }
    if (name === "id") this.id = value;
    if (name === "dir") this.dir = value || "empty";
    if (name === "part") this.isPart = true;
    if (use.styling) this.styling = true;
    if (use.undrawn && !(this.tag === "input" && isShownValue(view, name))) this.noteUndrawn(value);
    if (use.kept && (name !== "value" || this.tag === "li")) this.records.push("A" + name + FIELD_BREAK + tidy(value));
  }
}

/** @param {Element} input */
function showsWords(input) {
  if (!(input instanceof HTMLInputElement)) return false;
  if (input.type === "password") return !input.value && input.placeholder !== "";
  return !WORDLESS_INPUT.test(input.type) && Boolean(input.value || input.placeholder || /submit|reset/.test(input.type));
}

/**
 * Whether an attribute reaches the tree as a field's text, or is a password and goes nowhere.
 * @param {Element} view
 * @param {string} name
 */
function isShownValue(view, name) {
  if (name !== "value" && name !== "placeholder") return false;
  return view instanceof HTMLInputElement && (view.type === "password" || (showsWords(view) && view.checkVisibility()));
}
