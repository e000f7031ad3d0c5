/* global own */
/* exported Rows */

/**
 * What the rows that hold controls said in a view. A list may give a row's
 * elements to another item, whose button then reads just as the old one's did.
 */
class Rows {
  /** @type {Map<Element, string>} */
  #texts = new Map();
  /** How many rows said each text. @type {Map<string, number>} */
  #counts = new Map();

  /** @param {Element[]} controls */
  constructor(controls) {
    for (const control of controls) {
      const row = Rows.#around(control);
      if (!row || this.#texts.has(row)) continue;
      const text = Rows.#textOf(row);
      this.#texts.set(row, text);
      this.#counts.set(text, (this.#counts.get(text) ?? 0) + 1);
    }
  }

  /**
   * Whether a control's row now says what only another one did.
   * @param {Element} control
   */
  isRecycled(control) {
    const row = Rows.#around(control);
    const viewed = row && this.#texts.get(row);
    if (!row || !viewed) return false;
    const text = Rows.#textOf(row);
    return text !== viewed && this.#counts.get(text) === 1 && this.#counts.get(viewed) === 1;
  }

  /** @param {Element} control */
  static #around(control) {
    return own(control).closest("tr, li, article, [role=row], [role=listitem]");
  }

  /** @param {Element} row */
  static #textOf(row) {
    return (own(row).textContent ?? "").slice(0, 500);
  }
}
