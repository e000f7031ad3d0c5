/* global own, pictureOf, isTextField, declaredRole, Guesser, statesOf, accessibleName, labelsOf, looseLabelOf, shownValue, looksOf, optionsOf */
/* exported findControls, fallbacksOf */

const FIELD_ROLES = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch)$/;
const MOST_OPTIONS = 300;

/**
 * Reports the elements that may be controls, as Go's candidate. It gives their
 * text no names: that is for Go, which knows which of it is seen.
 * @param {Node[]} nodes every node, in the order of the tree
 * @param {Set<Element>} listening the elements with a listener for presses
 * @param {Controls} known
 */
function findControls(nodes, listening, known) {
  const guesser = new Guesser(listening);
  /** @type {Map<Node, number> | undefined} */
  let numbers;
  const numbersOf = (/** @type {(Element | null)[]} */ all) =>
    all.flatMap((one) => (one ? ((numbers ??= new Map(nodes.map((node, i) => [node, i]))).get(one) ?? []) : []));

  return nodes.flatMap((element, node) => {
    if (!(element instanceof Element) || isFieldPart(element) || isEditorsHelper(element)) return [];
    const isInput = element instanceof HTMLInputElement;
    known.passwords.note(element);
    // A styled checkbox is often not drawn itself, but its label is.
    const picture = pictureOf(element);
    if (!own(picture ?? element).checkVisibility() && !(isInput && element.labels?.length) && getComputedStyle(element).display !== "contents") return [];
    const declared = declaredRole(element);
    const guessed = declared ? "" : guesser.guess(element);
    if (!declared && !guessed) return [];

    const role = declared || { editor: "textbox", scroll: "region" }[/** @type {string} */ (guessed)] || "button";
    const isField = FIELD_ROLES.test(role) || (isInput && element.type === "file");
    const { labels, namers } = labelsOf(element);
    const states = statesOf(element, role).filter((state) => guessed !== "drag" || !state.startsWith("sort="));
    if (guessed === "drag") states.push("draggable");
    if (guessed === "scroll") states.push(scrollState(own(element)));
    const isPassword = isInput && known.passwords.has(element);
    if (isPassword && element.value) states.push("filled");
    const isOpen = element === known.openSelect && element instanceof HTMLSelectElement;
    return {
      node,
      id: known.idOf(element),
      role,
      guessed,
      states,
      native: own(element).matches("input, select, textarea"),
      labels: numbersOf(labels),
      namers: numbersOf(namers),
      looseLabels: isField ? numbersOf([looseLabelOf(element, role)]) : [],
      picture: picture && numbersOf([picture])[0],
      value: shownValue(element),
      empty: isTextField(element) && element.value === "",
      password: isPassword,
      options: isOpen ? optionsOf(element).slice(0, MOST_OPTIONS).map(({ label }) => label) : undefined,
    };
  });
}

/**
 * Whether the browser made an element, to draw a field with.
 * @param {Element} element
 */
function isFieldPart(element) {
  const root = own(element).getRootNode();
  return root instanceof ShadowRoot && /^(input|textarea|select|option|optgroup|marquee|use)$/.test(root.host.localName);
}

/**
 * Whether an element is a field that an editor keeps for its own use.
 * @param {Element} element
 */
function isEditorsHelper(element) {
  return element instanceof HTMLTextAreaElement && element.readOnly && element.tabIndex < 0 && element.ariaHidden === "true";
}

/** @param {Element} box */
function scrollState(box) {
  return `scrolled=${Math.round((100 * Math.abs(box.scrollTop)) / (box.scrollHeight - box.clientHeight))}%`;
}

/**
 * What a control that shows no name is called, and what it looks like.
 * @param {Element} element
 */
function fallbacksOf(element) {
  return { name: accessibleName(element), looks: looksOf(element) };
}
