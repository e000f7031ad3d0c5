/* exported own, parentOf, isWithin, closestOf, focusedElement, isDisabled, isTextField, isEditable, pictureOf */

/**
 * A view of a node that its named children cannot falsify, as `<input name=children>` does its form.
 * @template {Node} T
 * @param {T} node
 * @returns {T}
 */
function own(node) {
  if (!(node instanceof HTMLFormElement || node instanceof Document)) return node;
  return new Proxy(node, {
    get(_, key) {
      const value = Reflect.get(Object.getPrototypeOf(node), key, node);
      return typeof value === "function" ? value.bind(node) : value;
    },
  });
}

/**
 * The parent in the flat tree.
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOf(element) {
  const view = own(element);
  return view.assignedSlot ?? view.parentElement ?? (view.parentNode instanceof ShadowRoot ? view.parentNode.host : null);
}

/**
 * @param {Element | null} element
 * @param {(element: Element) => unknown} matches
 * @param {number} [levels]
 */
function closestOf(element, matches, levels = Infinity) {
  for (; element && levels-- >= 0; element = parentOf(element)) {
    if (matches(element)) return element;
  }
  return null;
}

/**
 * @param {Element | null} element
 * @param {Element} outer
 */
function isWithin(element, outer) {
  return closestOf(element, (ancestor) => ancestor === outer) !== null;
}

/**
 * The focused element, also inside shadow roots.
 * @param {Element} [near] an element whose own root, which may be closed, is asked first
 */
function focusedElement(near) {
  const root = near && own(near).getRootNode();
  let focused = (root instanceof ShadowRoot && root.activeElement) || own(document).activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/** @param {Element} element */
function isDisabled(element) {
  return own(element).matches(":disabled, [aria-disabled=true]") || own(element).closest("button:disabled") !== null;
}

/**
 * @param {unknown} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function isTextField(element) {
  const types = /^(text|search|url|tel|email|password|number)$/;
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && types.test(element.type));
}

/** @param {Element | null} element */
function isEditable(element) {
  if (isTextField(element)) return true;
  return element instanceof HTMLElement && (own(element).isContentEditable || Boolean(Reflect.get(own(element), "editContext")));
}

/**
 * The image that an element is an area of, if it is one.
 * @param {Element} element
 */
function pictureOf(element) {
  const map = element instanceof HTMLAreaElement && element.closest("map");
  return map ? [...own(document).images].find((image) => image.useMap === "#" + (map.name || map.id)) : undefined;
}
