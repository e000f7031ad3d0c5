/* global own, isWithin, closestOf, pictureOf */
/* exported findPoint, PressGuard, outOfFrame, isMoving */

/** @typedef {{x: number, y: number}} Point */

/**
 * The element that a pointer at a point would reach, in the trees that hold a target.
 * @param {Element} target
 * @param {Point} point
 */
function elementAt(target, { x, y }) {
  const root = own(/** @type {Document | ShadowRoot} */ (own(target).getRootNode()));
  let hit = root.elementFromPoint(x, y);
  for (let inner; hit?.shadowRoot && (inner = hit.shadowRoot.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/**
 * Whether a click on hit is one on the target.
 * @param {Element | null} hit
 * @param {Element} target
 */
function reaches(hit, target) {
  if (isWithin(hit, target)) return true;
  // Text in a slot counts as its host's, and text that takes no pointer as its parent's.
  const passesOn = getComputedStyle(target).pointerEvents === "none" || own(target).querySelector("slot");
  const host = /** @type {ShadowRoot} */ (own(target).getRootNode()).host;
  if (hit && passesOn && (isWithin(target, hit) || (host && isWithin(hit, host)))) return true;
  return closestOf(hit, (outer) => outer instanceof HTMLLabelElement && outer.control === target) !== null;
}

/**
 * The box round an area of an image.
 * @param {HTMLAreaElement} area
 * @param {DOMRect} picture
 */
function boxOfArea(area, picture) {
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (numbers.length < 3) return picture;
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [across, down] = [0, 1].map((axis) => corners.filter((_, i) => i % 2 === axis));
  const [left, top] = [Math.min(...across), Math.min(...down)];
  return new DOMRect(picture.left + left, picture.top + top, Math.max(...across) - left, Math.max(...down) - top);
}

/**
 * The first words of an item that has other items under it.
 * @param {Element} target
 */
function headOf(target) {
  if (!own(target).matches(":is(li, [role=treeitem], [role=menuitem]):has(li, [role=treeitem], [role=menuitem])")) return undefined;
  const walker = own(document).createTreeWalker(target, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (walker.currentNode.nodeValue?.trim()) return walker.currentNode;
  }
  return undefined;
}

/**
 * The boxes to aim at: those of some text or a point in the target, or else its own.
 * @param {Element} target
 * @param {string | number[]} part
 */
function boxesOf(target, part) {
  const picture = pictureOf(target);
  if (picture && target instanceof HTMLAreaElement) return [boxOfArea(target, picture.getBoundingClientRect())];
  if (typeof part !== "string") {
    const { left, top } = own(target).getBoundingClientRect();
    return [new DOMRect(left + part[0], top + part[1], 1, 1)];
  }
  const range = new Range();
  const run = part && [...own(target).childNodes].find((node) => node instanceof Text && node.data.includes(part));
  const head = part ? undefined : headOf(target);
  if (run instanceof Text) {
    range.setStart(run, run.data.indexOf(part));
    range.setEnd(run, range.startOffset + part.length);
  } else {
    range.selectNodeContents(head ?? target);
  }
  const [inner, outer] = [[...range.getClientRects()], [...own(target).getClientRects()]];
  return (part || head ? [...inner, ...outer] : [...outer, ...inner]).filter((box) => box.width >= 1 && box.height >= 1).slice(0, 8);
}

/**
 * Finds a point at which the pointer reaches a target, and scrolls if it must.
 * @param {Element} target
 * @param {string | number[]} part the words in it or the point in it to aim at, if any
 * @param {(element: Element) => boolean} isControl
 * @returns {{point?: Point, cover?: Element | null, scrolled: boolean}}
 */
function findPoint(target, part, isControl) {
  const shares = [0.5, 0.25, 0.75, 0.08, 0.92];
  /** @type {Element | null | undefined} */
  let cover;
  const search = () => {
    /** @type {Point | undefined} */
    let onInnerControl;
    for (const box of boxesOf(target, part)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      if (width <= 0 || height <= 0) continue;
      for (const point of shares.flatMap((down) => shares.map((across) => ({ x: left + across * width, y: top + down * height })))) {
        const hit = elementAt(target, point);
        if (!reaches(hit, target)) cover ??= hit;
        else if (isWithin(hit, target) && closestOf(hit, (outer) => outer === target || isControl(outer)) !== target) onInnerControl ??= point;
        else return point;
      }
    }
    return onInnerControl;
  };
  let point = search();
  let scrolled = false;
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (point) break;
    cover = undefined;
    const boxed = pictureOf(target) ?? closestOf(target, (outer) => own(outer).getClientRects().length > 0) ?? target;
    own(boxed).scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    [point, scrolled] = [search(), true];
  }
  return { point, cover, scrolled };
}

/**
 * Whether an animation that will end is moving an element.
 * @param {Element} element
 */
function isMoving(element) {
  const moves = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height|maxHeight)/;
  const isMove = (/** @type {Animation} */ { playState, effect }) =>
    playState === "running" &&
    effect instanceof KeyframeEffect &&
    Number(effect.getComputedTiming().endTime) <= 3000 &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => moves.test(name)));
  return closestOf(element, (outer) => own(outer).getAnimations().some(isMove)) !== null;
}

/**
 * Where a point of a frame's document lies in the document that holds the frame.
 * @param {HTMLElement} frame
 * @param {Point} point
 * @returns {Point}
 */
function outOfFrame(frame, { x, y }) {
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: box.left + ((frame.clientLeft + parseFloat(paddingLeft) + x) * box.width) / frame.offsetWidth,
    y: box.top + ((frame.clientTop + parseFloat(paddingTop) + y) * box.height) / frame.offsetHeight,
  };
}

/**
 * Checks, at the moment of a press, that it lands on its target. If it does
 * not, the page gets nothing of that click.
 */
class PressGuard {
  static #EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"];

  /** @type {Element | undefined} */
  #target;
  /** @type {"none" | "hit" | "missed"} */
  #outcome = "none";
  /** @type {Event | undefined} */
  drag;

  /** @param {Element} target */
  arm(target) {
    [this.#target, this.#outcome, this.drag] = [target, "none", undefined];
    for (const type of [...PressGuard.#EVENTS, "dragstart"]) addEventListener(type, this, true);
  }

  disarm() {
    for (const type of [...PressGuard.#EVENTS, "dragstart"]) removeEventListener(type, this, true);
    return this.#outcome;
  }

  /**
   * @param {Element} target
   * @param {Point} point
   */
  static isAt(target, point) {
    return reaches(elementAt(target, point), target);
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (!event.isTrusted || !this.#target || !(event instanceof MouseEvent)) return;
    if (event.type === "dragstart") this.drag = event;
    if (event.type === "pointerdown" && this.#outcome === "none") {
      // A press on a frame is the frame's to get.
      const isHit = !(this.#target instanceof HTMLIFrameElement) && PressGuard.isAt(this.#target, { x: event.clientX, y: event.clientY });
      this.#outcome = isHit ? "hit" : "missed";
    }
    if (this.#outcome !== "missed") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
