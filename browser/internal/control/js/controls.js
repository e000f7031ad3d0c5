/* global own, closestOf, isWithin, focusedElement, isDisabled, isTextField, isEditable, declaredRole, findControls, fallbacksOf */
/* global Rows, Passwords, pictureOf, findPoint, PressGuard, outOfFrame, isMoving, ValueSetter, optionNamed, shownValue */
/* exported Controls */

/**
 * What Go calls, in a document's isolated world. An element is named by an id
 * that stays with it. A method that cannot do its job returns a `problem`.
 */
class Controls {
  /** @type {WeakMap<Element, number>} */
  #ids = new WeakMap();
  /** @type {WeakRef<Element>[]} */
  #elements = [];
  /** The nodes of the latest view. @type {Node[]} */
  #nodes = [];
  /** What each control said in the latest view. @type {Map<Element, string>} */
  #wordings = new Map();
  #rows = new Rows([]);
  #guard = new PressGuard();
  /** @type {ValueSetter | undefined} */
  #setter;
  passwords = new Passwords();
  /** @type {Element | undefined} */
  openSelect;

  /** @param {number} serial tells this document from the frame's others */
  constructor(serial) {
    this.serial = serial;
  }

  /** @param {Element} element */
  idOf(element) {
    if (!this.#ids.has(element)) this.#ids.set(element, this.#elements.push(new WeakRef(element)));
    return /** @type {number} */ (this.#ids.get(element));
  }

  /** @param {number} id below zero, the complement of a node's number in the latest view */
  #element(id) {
    const element = id < 0 ? this.#nodes[~id] : this.#elements[id - 1]?.deref();
    return element instanceof Element && own(element).isConnected ? element : undefined;
  }

  /**
   * Calls a method on an element that is still in the page.
   * @param {"aim" | "takeFocus" | "focus" | "setValue" | "toggleList" | "reveal" | "kind" | "setFiles" | "submitLabel" | "show"} method
   * @param {number} id
   * @param {unknown[]} args
   */
  on(method, id, ...args) {
    const element = this.#element(id);
    return element ? Reflect.apply(this[method], this, [element, ...args]) : { problem: "gone" };
  }

  /**
   * @param {{walked(): Node[]}} collector
   * @param {Element[]} listening
   */
  find(collector, ...listening) {
    this.#nodes = collector.walked();
    const found = findControls(this.#nodes, new Set(listening), this);
    const elements = found.map(({ node }) => /** @type {Element} */ (this.#nodes[node]));
    this.#wordings = new Map(elements.map((element) => [element, Controls.#wordingOf(element)]));
    this.#rows = new Rows(elements);
    return found;
  }

  /** @param {number[]} numbers */
  fallbacks(numbers) {
    return numbers.map((number) => fallbacksOf(/** @type {Element} */ (this.#nodes[number])));
  }

  /**
   * The words of a button or a link, without the digits of a counter.
   * @param {Element} element
   */
  static #wordingOf(element) {
    return own(element).matches("a, button, [role=button]") ? (own(element).textContent ?? "").slice(0, 200).replace(/[\d\s]/g, "") : "";
  }

  /**
   * Finds where to point at an element, and guards the next press.
   * @param {Element} element
   * @param {{text: string, press: boolean, asViewed: boolean, at: number[] | null}} request
   */
  aim(element, { text, press, asViewed, at }) {
    this.#guard.disarm();
    if (asViewed && (this.#wordings.get(element) ?? Controls.#wordingOf(element)) !== Controls.#wordingOf(element)) return { problem: "changed" };
    if (press && this.#rows.isRecycled(element)) return { problem: "recycled" };
    const { width, height } = own(element).getBoundingClientRect();
    if (at && !(at[0] >= 0 && at[0] < width && at[1] >= 0 && at[1] < height)) return { problem: "outside" };
    if (press && isDisabled(element)) return { problem: "disabled" };
    if (press && isMoving(element)) return { problem: "moving" };
    /** @type {ReturnType<typeof findPoint>} */
    let found = { scrolled: false };
    for (const target of [element, .../** @type {Iterable<Element>} */ (Reflect.get(own(element), "labels") ?? [])]) {
      if (!own(pictureOf(target) ?? target).checkVisibility({ visibilityProperty: true }) && getComputedStyle(target).display !== "contents") continue;
      found = findPoint(target, at ?? text, (inner) => this.#wordings.has(inner));
      if (found.point && press) this.#guard.arm(target);
      if (found.point) return { ...found.point, scrolled: found.scrolled };
    }
    const { cover } = found;
    if (!cover || isWithin(element, cover)) return { problem: "hidden" };
    // Some fields lie under their own placeholder or icon.
    const wrapper = closestOf(element, (outer) => isWithin(cover, outer), 3);
    const byOwnWrapper = wrapper !== null && own(wrapper).clientHeight <= 100 && wrapper.localName !== "body";
    const control = closestOf(cover, (outer) => this.#wordings.has(outer));
    return { problem: "covered", cover: control ? this.idOf(control) : 0, byOwnWrapper };
  }

  /**
   * Maps a point from a frame into this document, which it scrolls if it must.
   * @param {HTMLElement} frame
   * @param {Point} inner
   * @param {boolean} press
   */
  aimThrough(frame, inner, press) {
    const scrolled = !PressGuard.isAt(frame, outOfFrame(frame, inner));
    if (scrolled) frame.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    if (!PressGuard.isAt(frame, outOfFrame(frame, inner))) scrollBy({ top: outOfFrame(frame, inner).y - innerHeight / 2, behavior: "instant" });
    const point = outOfFrame(frame, inner);
    if (!PressGuard.isAt(frame, point)) return { problem: "covered" };
    if (press) this.#guard.arm(frame);
    return { ...point, scrolled };
  }

  disarm() {
    return this.#guard.disarm();
  }

  /** Whether the press has become the browser's own drag and drop. */
  drags() {
    return this.#guard.drag?.defaultPrevented === false;
  }

  /**
   * How an element takes a value.
   * @param {Element} element
   */
  kind(element) {
    const field = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
    const id = this.idOf(field);
    if (field instanceof HTMLSelectElement) return { id, kind: field.multiple || field.size > 1 ? "list" : "select" };
    if (field instanceof HTMLInputElement && field.type === "file") return { id, kind: "file" };
    if (field instanceof HTMLInputElement && shownValue(field) !== undefined) return { id, kind: "formatted" };
    if (isEditable(field)) return { id, kind: "text" };
    if (/slider|spinbutton/.test(declaredRole(field)) && shownValue(field) !== undefined) return { id, kind: "slider", value: Number(shownValue(field)) };
    return { id, kind: "" };
  }

  /**
   * Makes ready to type over an element's content, or that of the field that it gave the focus to.
   * @param {Element} element
   */
  focus(element) {
    if (isDisabled(element)) return { problem: "disabled" };
    const takesKeys = isEditable(element) || this.kind(element).kind === "slider";
    if (takesKeys && element instanceof HTMLElement && !isWithin(focusedElement(element), element)) element.focus();
    const focused = focusedElement(element);
    if (focused !== element && (this.passwords.has(element) || (takesKeys && !isEditable(focused)))) return { problem: "unfocused" };
    if (!isEditable(focused)) return takesKeys ? {} : { problem: "no text" };
    if (!isTextField(focused)) return { multiline: true, mac: navigator.platform.startsWith("Mac") };
    if (focused.readOnly) return { problem: "readonly" };
    this.passwords.note(focused);
    focused.select();
    // The hidden field of an editor holds only a part of its text.
    const selected = focused === element || focused instanceof HTMLInputElement;
    return { selected, empty: selected && !focused.value, multiline: focused instanceof HTMLTextAreaElement, mac: navigator.platform.startsWith("Mac") };
  }

  /** @param {HTMLElement} element */
  takeFocus(element) {
    own(element).focus();
    return isWithin(focusedElement(element), element) ? {} : { problem: "unfocused" };
  }

  /** @param {HTMLInputElement} field */
  submitLabel(field) {
    const elements = /** @type {HTMLInputElement[]} */ ([...(field.form ? own(field.form).elements : [])]);
    const button = elements.find((element) => element.type === "submit");
    return { label: button ? button.innerText || button.value || (button.ariaLabel ?? "") : "" };
  }

  /** @param {Element} element */
  show(element) {
    own(element).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { x, y, width, height } = own(element).getBoundingClientRect();
    return { x: scrollX + x + width / 2, y: scrollY + y + height / 2 };
  }

  /** What is selected in the field that has the focus, unless that is for a password. */
  selectedText() {
    const field = focusedElement();
    if (!field || this.passwords.has(field)) return "";
    if (isTextField(field)) return field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined);
    return isEditable(field) ? String(getSelection()) : "";
  }

  /** The id of the control that has the focus, or zero. */
  focused() {
    const control = closestOf(focusedElement(), (outer) => this.#ids.has(outer), 0);
    return control ? this.idOf(control) : 0;
  }

  /**
   * @param {HTMLInputElement | HTMLSelectElement} field
   * @param {string} text
   */
  setValue(field, text) {
    if (isDisabled(field)) return { problem: "disabled" };
    /** @type {string | HTMLOptionElement | undefined} */
    let value;
    if (field instanceof HTMLSelectElement) {
      value = optionNamed(field, text);
      this.openSelect = value ? undefined : field;
      if (!value || value.matches(":disabled")) return { problem: value ? "disabled option" : "no option" };
    } else {
      if (field.readOnly) return { problem: "readonly" };
      const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
      trial.value = field.type === "datetime-local" ? text.trim().replace(" ", "T") : text.trim();
      value = trial.value;
      const fits = field.type === "range" ? Number(value) === Number(text) : field.type === "color" ? value === text.trim().toLowerCase() : value || !text;
      if (!fits) return { problem: "format" };
    }
    this.#setter = new ValueSetter(field, value);
    return { keys: value === "" ? [] : this.#setter.keys };
  }

  finishValue() {
    this.#setter?.finish();
  }

  valueHeld() {
    return this.#setter?.held() ?? true;
  }

  /**
   * Has views list a select's options, as its open list would, or no longer.
   * @param {HTMLSelectElement} select
   */
  toggleList(select) {
    select.focus();
    this.openSelect = this.openSelect === select ? undefined : select;
    return {};
  }

  /**
   * Scrolls an element into view, unless it is a box that scrolls itself, and measures the box round it that does.
   * @param {Element} element
   */
  reveal(element) {
    const scrolls = (/** @type {Element} */ box) => /auto|scroll/.test(getComputedStyle(box).overflowY) && box.scrollHeight > box.clientHeight;
    const isBox = scrolls(element) || isEditable(element) || (this.#wordings.has(element) && own(element).clientHeight > 100);
    own(element).scrollIntoView({ block: isBox ? "nearest" : "center", inline: "nearest", behavior: "instant" });
    const box = closestOf(element, (outer) => scrolls(own(outer)));
    return { isBox, width: Math.min(box?.clientWidth ?? Infinity, innerWidth), height: Math.min(box?.clientHeight ?? Infinity, innerHeight) };
  }

  /** The id of the box that stands for the page where the document itself does not scroll, or zero. */
  mainScroller() {
    const top = own(document).scrollingElement;
    if (top && top.scrollHeight > top.clientHeight + 1) return 0;
    const boxes = [...this.#wordings.keys()].filter((box) => box.scrollHeight > box.clientHeight + 20);
    const [largest] = boxes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
    return largest ? this.idOf(largest) : 0;
  }

  /**
   * @param {HTMLInputElement} input
   * @param {{name: string, type: string, data: string}} file
   */
  setFiles(input, { name, type, data }) {
    if (isDisabled(input)) return { problem: "disabled" };
    const transfer = new DataTransfer();
    for (const earlier of input.multiple ? (input.files ?? []) : []) transfer.items.add(earlier);
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    transfer.items.add(new File([bytes], name, { type }));
    input.files = transfer.files;
    for (const event of ["input", "change"]) input.dispatchEvent(new Event(event, { bubbles: true, composed: event === "input" }));
    return {};
  }
}
