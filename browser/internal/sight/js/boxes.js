/* global unshadowed, ownDocument, rangeOver */
/* exported measureElements, measureText, measureWindow, scrollAll, pack, toBase64 */

// Measurements are lists of 32-bit floats. Boxes are left, top, right and
// bottom in the frame's window.

/**
 * Numbers as base64, which Go reads many times faster than JSON.
 * @param {number[]} numbers
 */
function pack(numbers) {
  return toBase64(new Uint8Array(new Float32Array(numbers).buffer));
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let binary = "";
  for (let i = 0; i < bytes.length; i += 8192) binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(i, i + 8192));
  return btoa(binary);
}

/**
 * Each request is four times a node's number, plus what is wanted: 0 its box,
 * 1 also the size of its contents, 2 also how it scrolls, 3 also its frame's place.
 * @param {Node[]} nodes
 * @param {number[]} requests
 */
function measureElements(nodes, requests) {
  /** @type {number[]} */
  const out = [];
  for (const request of requests) {
    const element = /** @type {HTMLElement} */ (nodes[request >> 2]);
    const view = unshadowed(element);
    const box = view.getBoundingClientRect();
    out.push(box.left, box.top, box.right, box.bottom);
    const wanted = request & 3;
    if (wanted === 1) out.push(view.scrollWidth, view.scrollHeight);
    else if (wanted === 2) measureScrolling(view, getComputedStyle(element), out);
    else if (wanted === 3) measureFrame(view, out);
  }
  return out;
}

/**
 * Adds the sizes of an element's contents and of its opening, its scroll
 * offset, its padding at the right if it overflows, and the least offset that it can scroll to.
 * @param {Element} view
 * @param {CSSStyleDeclaration} style
 * @param {number[]} out
 */
function measureScrolling(view, style, out) {
  const { scrollWidth, scrollHeight, clientWidth, clientHeight, scrollLeft, scrollTop } = view;
  out.push(scrollWidth, scrollHeight, clientWidth, clientHeight, scrollLeft, scrollTop);
  const overflows = scrollWidth > clientWidth || scrollHeight > clientHeight;
  out.push(overflows ? parseFloat(style.paddingRight) : 0);
  if (!overflows || !mayScrollBackwards(style)) {
    out.push(0, 0);
    return;
  }
  view.scrollTo({ left: -1e9, top: -1e9, behavior: "instant" });
  out.push(view.scrollLeft, view.scrollTop);
  view.scrollTo({ left: scrollLeft, top: scrollTop, behavior: "instant" });
}

/** @param {CSSStyleDeclaration} style */
function mayScrollBackwards(style) {
  return /rtl|vertical|sideways|reverse/.test(style.direction + style.writingMode + style.flexFlow) || style.textIndent.includes("-");
}

/**
 * Adds an element's size before transforms, and where its document starts in it.
 * @param {HTMLElement} element
 * @param {number[]} out
 */
function measureFrame(element, out) {
  const { paddingLeft, paddingTop } = getComputedStyle(element);
  const left = element.clientLeft + parseFloat(paddingLeft);
  out.push(element.offsetWidth, element.offsetHeight, left, element.clientTop + parseFloat(paddingTop));
}

/** The window's box, then how it scrolls. */
function measureWindow() {
  const scroller = ownDocument.scrollingElement ?? ownDocument.documentElement;
  const out = [0, 0, innerWidth, innerHeight];
  if (!scroller) return out; // the document is empty
  measureScrolling(unshadowed(scroller), getComputedStyle(ownDocument.body ?? scroller), out);
  return out;
}

/**
 * For each node, start and end in spans: a count, then a box for each line.
 * @param {Node[]} nodes
 * @param {number[]} spans
 */
function measureText(nodes, spans) {
  /** @type {number[]} */
  const out = [];
  for (let i = 0; i < spans.length; i += 3) {
    const lines = rangeOver(nodes[spans[i]], spans[i + 1], spans[i + 2]).getClientRects();
    out.push(lines.length);
    for (let n = 0; n < lines.length; n++) {
      const line = lines[n];
      out.push(line.left, line.top, line.right, line.bottom);
    }
  }
  return out;
}

/**
 * @param {Node[]} nodes
 * @param {{node: number, left: number, top: number}[]} offsets a node of -1 is the window
 */
function scrollAll(nodes, offsets) {
  for (const { node, left, top } of offsets) {
    const scroller = node < 0 ? window : unshadowed(/** @type {Element} */ (nodes[node]));
    scroller.scrollTo({ left, top, behavior: "instant" });
  }
}
