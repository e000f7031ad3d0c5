/* global optionsOf */
/* exported ValueSetter, optionNamed */

/**
 * The option of a select that reads so. One that differs only in case counts if no other does.
 * @param {HTMLSelectElement} select
 * @param {string} text
 */
function optionNamed(select, text) {
  const wanted = text.trim().replace(/\s+/g, " ");
  const options = optionsOf(select);
  const exact = options.find(({ option, label }) => label === wanted || option.label === wanted);
  return (exact ?? options.find(({ label }) => label.toLowerCase() === wanted.toLowerCase()))?.option;
}

/**
 * Gives a select, a slider or a date its value by one real key. The value is
 * set unheard, one arrow key moves off it, also unheard, and the opposite key
 * moves back. So the page gets a single trusted change, and no value on the way.
 */
class ValueSetter {
  static #EVENTS = ["keydown", "keyup", "input", "change"];

  #field;
  #apply;
  #holds;
  #muted = true;
  #heard = false;
  /** The two keys; none if the field takes no key, or already has the value. @type {string[]} */
  keys = [];

  /**
   * @param {HTMLInputElement | HTMLSelectElement} field
   * @param {string | HTMLOptionElement} value
   */
  constructor(field, value) {
    this.#field = field;
    this.#apply = () => (typeof value === "string" ? (field.value = value) : (value.selected = true));
    this.#holds = () => (typeof value === "string" ? field.value === value : value.selected);
    this.#heard = this.#holds();
    field.focus();
    if (this.#heard) return;
    this.#apply();
    this.keys = this.#keysFor();
    for (const type of ValueSetter.#EVENTS) addEventListener(type, this, true);
  }

  #keysFor() {
    const field = this.#field;
    const [upFirst, downFirst] = [["ArrowUp", "ArrowDown"], ["ArrowDown", "ArrowUp"]];
    if (!field.matches(":focus") || field.type === "color") return [];
    if (field instanceof HTMLInputElement) return field.type === "range" && field.valueAsNumber >= Number(field.max || 100) ? downFirst : upFirst;
    if (field.multiple || navigator.platform.startsWith("Mac")) return []; // there a key opens the list
    const isFirst = !optionsOf(field).some(({ option }) => option.index < field.selectedIndex && !option.matches(":disabled"));
    return isFirst ? downFirst : upFirst;
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (this.#muted) {
      event.stopImmediatePropagation();
      this.#muted = event.type !== "keyup";
    } else if (event.type === "input" || event.type === "change") {
      this.#heard = true;
    }
  }

  /** Tells the page of the value if no key has. */
  finish() {
    for (const type of ValueSetter.#EVENTS) removeEventListener(type, this, true);
    if (this.#heard) return;
    this.#apply();
    for (const type of ["input", "change"]) this.#field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  }

  /** Whether the page has left the value in place. */
  held() {
    return !this.#field.isConnected || this.#holds();
  }
}
