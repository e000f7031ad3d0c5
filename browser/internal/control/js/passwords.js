/* exported Passwords */

/** The fields that hold a password. One stays so if the page reveals it, also in another field. */
class Passwords {
  /** A shorter value is too likely to be another field's by chance. */
  static #SHORTEST = 4;

  /** Each field that has been for a password, with its last value. @type {Map<Element, string>} */
  #values = new Map();

  constructor() {
    addEventListener("input", (event) => this.note(event.composedPath()[0]), true);
  }

  /** @param {EventTarget | null} field */
  note(field) {
    if (field instanceof HTMLInputElement && this.has(field)) this.#values.set(field, field.value || (this.#values.get(field) ?? ""));
  }

  /** @param {Element} field */
  has(field) {
    if (!(field instanceof HTMLInputElement)) return false;
    if (field.type === "password" || this.#values.has(field)) return true;
    const isGone = (/** @type {Element} */ original) => !original.checkVisibility();
    return field.value.length >= Passwords.#SHORTEST && [...this.#values].some(([original, value]) => value === field.value && isGone(original));
  }
}
