/* exported readsFor, everyRead, unmodelledSoFar, MODELLED_READS, UA_READS, UA_TESTS, WIDGET_TAGS, STYLING_ATTRIBUTE */

// Every CSS property is modelled, harmless or unmodelled. One that is listed
// nowhere is unmodelled: text under it goes to the pixel check.

const INK = ["-webkit-text-fill-color"];
const FONT = ["font-size", "font-family", "line-height"];
const WEIGHT = ["font-weight"];
const SLANT = ["font-style"];
const SPACES = ["white-space-collapse"];
const BACKGROUND = ["background-color", "background-image", "background-clip", "background-size", "background-repeat"];
const BORDER = ["border-width"];

/**
 * Declared properties, and what to read when one of them is set.
 * @type {[RegExp, string[]][]}
 */
const MODELLED_GROUPS = [
  [/^(color|color-scheme|-webkit-text-fill-color)$/, INK],
  [/^(font-size|font-family|line-height|math-depth)$/, FONT],
  [/^background-(color|image|clip|size|repeat|position|origin|attachment)/, BACKGROUND],
  [/^border-(?!image).*(width|style)$/, BORDER],
  [/^border-.*radius$/, ["border-radius"]],
  [/^margin-(left|right|inline)/, ["margin"]],
  [/^padding-/, ["padding"]],
  [/^overflow-(x|y|inline|block)$/, ["overflow-x", "overflow-y"]],
  [/^(position|top|right|bottom|left|inset-.*)$/, ["position", "inset"]],
  [/^outline-(style|width|offset)$/, ["outline-style", "outline-width", "outline-offset"]],
];

/** Modelled properties that are read as they are declared. */
const MODELLED_ALONE = new Set(
  `-webkit-line-clamp align-content box-shadow clip column-count column-width contain container-type content-visibility
  direction float font-style font-weight isolation letter-spacing list-style-type opacity order overlay rotate scale
  text-decoration-line text-decoration-thickness text-indent text-overflow text-shadow text-underline-offset transform
  translate unicode-bidi vertical-align view-transition-name visibility white-space-collapse will-change word-spacing
  z-index zoom content -webkit-text-security`.split(/\s+/),
);

/** Properties that only move boxes, which are measured, or that need another property to hide text. */
const HARMLESS = new RegExp(
  `^(--|-webkit-(border-.*spacing|box-(?!reflect|ordinal)|font-sm|line-break|locale|mask-(position|box-image-(?!source))|ruby|
  text-(decorations|orientation|size)|user|border-image|writing-mode)|align-|alignment|anchor-|animation|app-region|
  appearance|aspect-ratio|backface|background-(?!blend)|baseline|border-(collapse|image-(?!source|outset))|box-(decoration|sizing)|
  break-|buffered|caption|caret|clear|clip-rule|color-|column-(?!rule-style)|contain-intrinsic|container-name|counter-|
  cursor|display|dominant|dynamic-range|empty-cells|field-sizing|fill|flex-|flood|font-(?!size-adjust)|forced-color|
  frame-sizing|grid-|hyphen|image-|inter(activity|est|polate)|justify-|line-break|list-style-(image|position)|
  margin-|marker-|mask-(?!image)|math-|object-|offset-(?!path)|orphans|overflow-(anchor|wrap|clip)|
  overscroll|page|paint-order|perspective-origin|pointer-events|position-(?!anchor)|print-|quotes|reading-|resize|
  row-(?!rule-style)|ruby-|rule-|scroll-(?!marker)|scrollbar-|shape-|speak|stop-|stroke|tab-size|table-layout|
  text-(align|anchor|autospace|decoration|emphasis-position|justify|orientation|rendering|size|spacing|transform|
  underline-position|wrap)|timeline-|touch-|transform-(box|origin)|transition|trigger-|user-select|vector-|view-|
  widows|window-drag|word-break|(min-|max-)?(width|height|block-size|inline-size)$|[cr]?[xy]$|[dr]$|.*-color$)`.replace(
    /\s+/g,
    "",
  ),
);

const MODELLED_READS = new Set([...MODELLED_ALONE, ...MODELLED_GROUPS.flatMap(([, reads]) => reads)]);

/** @type {Map<string, string[]>} */
const readsByProperty = new Map();

/**
 * The computed values that a declaration of this property could change.
 * @param {string} property
 * @returns {string[]}
 */
function readsFor(property) {
  let reads = readsByProperty.get(property);
  if (!reads) {
    if (property === "all") reads = everyRead();
    else if (MODELLED_ALONE.has(property)) reads = [property];
    else reads = MODELLED_GROUPS.find(([pattern]) => pattern.test(property))?.[1];
    reads ??= HARMLESS.test(property) ? [] : [property];
    readsByProperty.set(property, reads);
  }
  return reads;
}

/** The unmodelled properties that have been asked about. */
function unmodelledSoFar() {
  return [...readsByProperty].filter(([property, reads]) => reads[0] === property && !MODELLED_READS.has(property)).map(([property]) => property);
}

/** @type {string[] | undefined} */
let allReads;

/** What to read when it is not known which properties are set. */
function everyRead() {
  allReads ??= [...new Set([...MODELLED_READS, ...[...getComputedStyle(document.documentElement)].flatMap(readsFor)])];
  return allReads;
}

/**
 * The plain elements, with what the browser's own style sheet sets on each.
 * @type {Map<string, string[]>}
 */
const UA_READS = new Map(
  /** @type {[string, string[]][]} */ ([
    ["span div p br wbr section article aside main nav header footer hgroup search figure figcaption blockquote", []],
    ["dl dt dd li form label abbr acronym time data u ins center nobr picture img slot output", []],
    ["caption thead tbody tfoot tr td", []],
    ["a", INK],
    ["svg", ["overflow-x", "overflow-y"]],
    ["button", [...MODELLED_READS]],
    ["b strong th", WEIGHT],
    ["h1 h2 h3 h4 h5 h6", [...FONT, ...WEIGHT]],
    ["i em cite var dfn address", SLANT],
    ["code kbd samp tt small big", FONT],
    ["sub sup", [...FONT, "vertical-align"]],
    ["pre", [...FONT, ...SPACES]],
    ["s del strike", ["text-decoration-line"]],
    ["ul ol menu details summary", ["list-style-type"]],
    ["table", [...INK, ...FONT, ...WEIGHT, ...SLANT, ...SPACES, ...BORDER, "text-indent"]],
  ]).flatMap(([tags, reads]) => tags.split(" ").map((tag) => /** @type {[string, string[]]} */ ([tag, reads]))),
);

/** The selectors of the browser's own sheet that tell plain elements of one tag apart. */
const UA_TESTS = new Map([
  ["details", ["[open]"]],
  ["summary", [":first-of-type"]],
  ["button", [":disabled", ":focus-visible", ":active", "select > :first-child"]],
]);

/** Elements that the proof models, though the browser styles them in many ways. */
const WIDGET_TAGS = new Set(
  `html body mark q hr bdi bdo font col colgroup dialog fieldset legend input textarea select
  optgroup option selectedcontent iframe frameset frame ruby rt rp`.split(/\s+/),
);

/** Attributes that style a plain element without any style sheet. */
const STYLING_ATTRIBUTE = /^(hidden|popover|bgcolor|background|nowrap|contenteditable|wrap|border|frame|rules)$/;
