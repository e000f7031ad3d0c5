/* global own, parentOf, closestOf */
/* exported declaredRole, Guesser */

const CONTROL_ROLES = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem slider spinbutton combobox textbox searchbox".split(" "),
);

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  hidden: "",
};

/**
 * The role that an element has by its tag or its attributes, if that is a control's.
 * @param {Element} element
 */
function declaredRole(element) {
  const view = own(element);
  const given = view.getAttribute("role")?.trim().split(/\s+/)[0] ?? "";
  if (CONTROL_ROLES.has(given)) return given;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? (element.list ? "combobox" : "textbox");
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  switch (view.localName) {
    case "a":
    case "area":
      return view.hasAttribute("href") || view.hasAttribute("xlink:href") ? "link" : "";
    case "button":
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
    case "option":
      return view.closest("select") ? "option" : "";
    case "audio":
    case "video":
      return view.hasAttribute("controls") ? "button" : "";
  }
  const mayBeEditor = view.hasAttribute("contenteditable") || view.localName === "body";
  const edits = (/** @type {Element | null} */ node) => node instanceof HTMLElement && own(node).isContentEditable;
  return mayBeEditor && edits(element) && (view.localName === "body" || !edits(parentOf(element))) ? "textbox" : "";
}

/** Tells, from cursors and listeners, which elements without a role take clicks, keys or scrolling. */
class Guesser {
  /** An element with more characters than this and only a listener is taken for a part of the page. */
  static #LONGEST = 300;
  /** An SVG of fewer pixels than this is an icon, whose shapes a view does not have. */
  static #LEAST_DRAWING = 64;
  static #LISTS = /^(ul|ol|menu|table|tbody|thead)$/;
  static #SHAPES = "circle, ellipse, rect, polygon, polyline, path, text, image";

  #listening;
  /** The items of a list whose own listener serves them all. @type {Set<Element>} */
  #items = new Set();

  /** @param {Set<Element>} listening */
  constructor(listening) {
    this.#listening = listening;
    for (const element of [...listening]) {
      const icon = element instanceof SVGElement && element.ownerSVGElement;
      if (icon && Math.max(icon.clientWidth, icon.clientHeight) < Guesser.#LEAST_DRAWING && !icon.textContent?.trim()) listening.add(icon);
    }
  }

  /**
   * Elements must be asked about in the order of the tree.
   * @param {Element} element
   * @returns {"" | "click" | "listen" | "drag" | "editor" | "scroll"}
   */
  guess(element) {
    const view = own(element);
    if (view.localName === "html" || view.localName === "body" || view.localName === "iframe") return "";
    if (element instanceof HTMLLabelElement && element.control) return "";
    const style = getComputedStyle(element);
    const { cursor } = style;
    const parent = parentOf(element);
    const starts = cursor !== "auto" && cursor !== "default" && !(parent && getComputedStyle(parent).cursor === cursor);
    if (starts && cursor === "text" && isEditorSurface(element)) return "editor";
    if (view.getAttribute("draggable") === "true" || (starts && /^(grab|move|all-scroll)$/.test(cursor))) return "drag";
    if (starts && cursor.endsWith("-resize") && (style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)")) return "drag";
    if (view.matches("[role=gridcell][aria-selected]:not(:has(a, button, input))")) return "click";
    const points = starts && cursor === "pointer";
    if (points || this.#listening.has(element) || this.#items.has(element)) {
      const items = Guesser.#itemsOf(element);
      for (const item of items) this.#items.add(item);
      if (items.length === 0 && (cursor === "pointer" || view.matches("tr, li, [role=row]") || this.#isOneOfMany(element))) return "click";
      if (items.length === 0 && (view.textContent ?? "").trim().length <= Guesser.#LONGEST) return "listen";
    }
    if (/auto|scroll/.test(style.overflowY) && view.scrollHeight > view.clientHeight + 20) return "scroll";
    const takesTab = /^\d+$/.test(view.getAttribute("tabindex") ?? "") && view.childElementCount === 0;
    return takesTab && !view.matches("pre, code, [role=tabpanel], [role=gridcell]") ? "listen" : "";
  }

  /**
   * Whether an element listens just as its neighbour of the same class does, as the rows of a list do.
   * @param {Element} element
   */
  #isOneOfMany(element) {
    const { previousElementSibling, nextElementSibling, classList, textContent } = own(element);
    const isAlike = (/** @type {Element | null} */ other) => other && this.#listening.has(other) && own(other).classList[0] === classList[0];
    return classList.length > 0 && (textContent ?? "").length <= Guesser.#LONGEST && (isAlike(previousElementSibling) || isAlike(nextElementSibling));
  }

  /**
   * The parts of an element that a person would pick among, if it is a list or a drawing.
   * @param {Element} element
   * @returns {Element[]}
   */
  static #itemsOf(element) {
    const view = own(element);
    const drawing = view.childElementCount === 1 && !(element instanceof SVGElement) ? view.firstElementChild : element;
    if (drawing instanceof SVGSVGElement) {
      const shapes = [...drawing.querySelectorAll(Guesser.#SHAPES)];
      const isPicture = drawing.clientWidth < Guesser.#LEAST_DRAWING || (drawing !== element && getComputedStyle(element).cursor === "pointer");
      return !isPicture && shapes.length > 1 && shapes.length <= 200 ? shapes : [];
    }
    const children = [...view.children].map(own);
    if (Guesser.#LISTS.test(view.localName) || (view.localName === "tr" && getComputedStyle(element).cursor !== "pointer" && hasTinyCells(element))) {
      return [...view.children];
    }
    const [first] = children;
    const alike = children.every((child) => child.localName === first.localName && child.classList[0] === first.classList[0]);
    const hasOwnText = [...view.childNodes].some((node) => node instanceof Text && node.data.trim());
    const isPart = view.matches("tr, li, svg *") || first instanceof SVGElement;
    return children.length >= 3 && alike && !hasOwnText && !isPart ? [...view.children] : [];
  }
}

/**
 * Whether a row's cells are so short that each is an item, as in a calendar.
 * @param {Element} row
 */
function hasTinyCells(row) {
  return row.children.length > 2 && [...row.children].every((cell) => (cell.textContent ?? "").trim().length <= 2);
}

/**
 * Whether an element shows the text of a code editor, whose keys go to a field out of sight.
 * @param {Element} element
 */
function isEditorSurface(element) {
  const fields = "textarea, [role=textbox]";
  const isTiny = (/** @type {Element} */ field) => {
    const { width, height } = field.getBoundingClientRect();
    return field.checkVisibility() && (width * height < 1000 || !field.checkVisibility({ opacityProperty: true }) || Boolean(Reflect.get(field, "editContext")));
  };
  const inField = own(element).getRootNode() instanceof ShadowRoot && parentOf(element)?.matches("input, textarea");
  if (inField || own(element).querySelector("input, [contenteditable]") || own(element).clientHeight < 16) return false;
  return closestOf(element, (outer) => outer.localName !== "body" && [...own(outer).querySelectorAll(fields)].some(isTiny), 4) !== null;
}
