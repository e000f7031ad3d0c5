/* global own, closestOf, isDisabled, isTextField */
/* exported statesOf, accessibleName, labelsOf, looseLabelOf, shownValue, looksOf, optionsOf */

/** Inputs whose value the browser keeps to a format of digits, so that it can hold no words. */
const FORMATTED = /^(date|time|datetime-local|month|week|color|range)$/;
const LONGEST_NAME = 60;

/** What an icon without a name may be called, if its class or its file says so. No other word of the page's is passed on. */
const ICONS =
  "close trash delete remove destroy edit search star heart like reply forward retweet share send back next prev previous up down left right plus minus add menu more settings refresh download upload copy print save play pause stop home user help info filter sort calendar check expand collapse bold italic underline strike slider handle resize".split(
    " ",
  );

/**
 * @param {Element} element
 * @param {string} role
 */
function statesOf(element, role) {
  const view = own(element);
  const aria = (/** @type {string} */ name) => view.getAttribute("aria-" + name);
  const input = element instanceof HTMLInputElement ? element : null;
  const checks = input?.type === "checkbox" || input?.type === "radio";
  const folds = view.localName === "summary" && view.parentElement instanceof HTMLDetailsElement;
  const expanded = folds ? String(view.parentElement?.hasAttribute("open")) : aria("expanded");
  const sort = view.closest("[aria-sort]")?.getAttribute("aria-sort");
  const hasType = input && (role === "textbox" || input.type === "file") && input.type !== "text";
  const states = [
    hasType && `type=${input.type}`,
    (checks ? input.checked : aria("checked") === "true") && "checked",
    (checks ? input.indeterminate : aria("checked") === "mixed") && "mixed",
    (element instanceof HTMLOptionElement ? element.selected : aria("selected") === "true" || (aria("selected") === null && looksChosen(element))) && "selected",
    aria("pressed") === "true" && "pressed",
    expanded === "true" && "expanded",
    expanded === "false" && "collapsed",
    (aria("current") ?? "false") !== "false" && "current",
    (sort === "ascending" || sort === "descending") && `sort=${sort}`,
    view.matches("select[multiple]") && "multiple",
    isDisabled(element) && "disabled",
    isTextField(element) && element.readOnly && "readonly",
    view.matches(":required") && "required",
    view.matches(":user-invalid, [aria-invalid=true]") && "invalid",
  ];
  if (role === "slider") {
    const bounds = input ? [input.min || "0", input.max || "100"] : [aria("valuemin"), aria("valuemax")];
    states.push(...bounds.map((bound, i) => bound !== null && `${i ? "max" : "min"}=${Number(bound)}`));
  }
  return states.filter((state) => typeof state === "string");
}

/**
 * Whether a class says what a button or a link without ARIA shows only by its colour.
 * @param {Element} element
 */
function looksChosen(element) {
  const view = own(element);
  const saysItself = view.matches("input, select, textarea, [aria-checked], [aria-pressed], [aria-current], [aria-expanded]");
  return !saysItself && view.matches(".selected, .active, .checked, .is-selected, .is-active, .is-checked");
}

/**
 * A value that is drawn as something other than its text, such as a date or a slider's place.
 * @param {Element} element
 */
function shownValue(element) {
  if (element instanceof HTMLInputElement) return FORMATTED.test(element.type) ? element.value : undefined;
  const now = own(element).getAttribute("aria-valuenow");
  return now === null ? undefined : String(Number(now));
}

/** @param {string | null | undefined} text */
function shortened(text) {
  const letters = [...(text ?? "").trim().slice(0, 2000).replace(/\s+/g, " ")];
  return letters.length > LONGEST_NAME ? letters.slice(0, LONGEST_NAME - 1).join("") + "…" : letters.join("");
}

/**
 * The elements that name a control: its labels, and those that it points to.
 * @param {Element} element
 */
function labelsOf(element) {
  const view = own(element);
  const labels = [.../** @type {Iterable<Element>} */ (Reflect.get(view, "labels") ?? [])];
  return { labels, namers: [...(view.ariaLabelledByElements ?? [])].filter((namer) => namer !== element) };
}

/**
 * A label beside a field that the page did not tie to it.
 * @param {Element} element
 * @param {string} role
 */
function looseLabelOf(element, role) {
  const view = own(element);
  let beside = role === "checkbox" || role === "radio" ? view.nextElementSibling : view.previousElementSibling;
  if (beside instanceof HTMLBRElement) beside = beside.previousElementSibling;
  return beside instanceof HTMLLabelElement && !beside.control ? beside : null;
}

/**
 * The name of a control that shows none. Text that is not drawn counts only in one that shows an icon.
 * @param {Element} element
 */
function accessibleName(element) {
  const view = own(element);
  const { labels, namers } = labelsOf(element);
  const textOf = (/** @type {Element[]} */ all) => all.map((one) => own(one).textContent).join(" ");
  const inner = view.querySelector("img[alt]:not([alt='']), [aria-label], [title], title");
  const showsIcon = view.querySelector("svg, img, i") || getComputedStyle(element).backgroundImage !== "none";
  const sources = [
    isTextField(element) && element.placeholder,
    textOf(namers),
    view.getAttribute("aria-label"),
    textOf(labels),
    view.getAttribute("alt"),
    inner && (inner.getAttribute("alt") ?? inner.getAttribute("aria-label") ?? inner.getAttribute("title") ?? inner.textContent),
    view.getAttribute("title"),
    showsIcon && view.textContent,
  ];
  // A clip or a filter may leave nothing of a control that has a box.
  const isMasked = closestOf(element, (outer) => {
    const { clipPath, filter, maskImage } = getComputedStyle(outer);
    return clipPath !== "none" || /opacity|blur/.test(filter) || (maskImage !== "none" && outer !== element);
  });
  return isMasked ? "" : shortened(sources.map((source) => source || "").find((source) => source.trim()));
}

/**
 * What a person would tell a nameless control by, in Picket's own words.
 * @param {Element} element
 */
function looksOf(element) {
  const style = getComputedStyle(element);
  const hex = (/** @type {string} */ color) => {
    const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color)?.slice(1) ?? [];
    return channels.length ? ["color=#" + channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")] : [];
  };
  if (element instanceof SVGGeometryElement) {
    const { x, y, width, height } = element.getBBox();
    return [`shape=${element.localName}`, ...hex(style.fill), `at=${Math.round(x + width / 2)},${Math.round(y + height / 2)}`, `size=${Math.round(Math.max(width, height))}`];
  }
  const parts = [element, ...own(element).querySelectorAll("*")].slice(0, 4).map(own);
  const clues = parts.flatMap((part) => ["class", "id", "src", "href"].map((name) => part.getAttribute(name)?.slice(-200)));
  const words = [...clues, style.backgroundImage.slice(-60), style.content.slice(-60)].join(" ").toLowerCase().split(/[^a-z]+/);
  const icon = words.find((word) => ICONS.includes(word));
  return icon ? [`icon=${icon}`] : hex(style.backgroundColor);
}

/**
 * The options that a person would see on opening a select.
 * @param {HTMLSelectElement} select
 */
function optionsOf(select) {
  const isListed = (/** @type {Element} */ option) => getComputedStyle(option).display !== "none" && !option.closest("optgroup[hidden]");
  return [...select.options].filter(isListed).map((option) => ({ option, label: shortened(option.label) }));
}
