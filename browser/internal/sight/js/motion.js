/* global ownDocument, unshadowed, Overrides */
/* exported Motion */

/** An animation that ends later than this is judged as it is then. */
const LONGEST_WAIT_MS = 10_000;
/** How much of an endless animation a person sits through. */
const LONGEST_ROUND_MS = 60_000;
/** Text must show for this long in each round, or for a third of a short one. */
const SHORTEST_SHOWING_MS = 1000;
/** At how many moments of a round to look at an element with text, and at one without. */
const MOMENTS = { text: 60, other: 6 };
/** Text that moves more pixels than this in a millisecond cannot be read. */
const FASTEST_TEXT = 1.5;

/**
 * An endless animation, paused, and the part of its own time that a person sits through.
 * @typedef {{animation: Animation, effect: KeyframeEffect, target: Element, start: number, round: number}} Loop
 */

// Each look at a style after an animation has moved costs time for every animation
// on the page. So many are moved, and then many are looked at.

/** Brings animations to rest, and finds what is styled from outside the style sheets. */
class Motion {
  /** @type {(() => void)[]} */
  #resumers = [];
  /** By element: why its look is not all in its style. @type {Map<Node, Set<string>>} */
  doubts = new Map();

  constructor() {
    this.still(ownDocument);
    const selection = ownDocument.getSelection();
    const highlighted = [...CSS.highlights.values()].flatMap((highlight) => [...highlight]);
    if (selection?.type === "Range") highlighted.push(selection.getRangeAt(0));
    for (const range of highlighted) this.#doubt(elementAround(range), "highlight");
  }

  /**
   * @param {Node} node
   * @param {string} why
   */
  #doubt(node, why) {
    this.doubts.set(node, (this.doubts.get(node) ?? new Set()).add(why));
  }

  /** @param {Document | ShadowRoot} root */
  still(root) {
    const loops = root.getAnimations().flatMap((animation) => this.#settle(animation) ?? []);
    for (const group of independentGroups(loops)) holdAtTypicalMoments(group);
    const racers = racing(loops, positionOf, (by, read) => lookAt(loops, (held, pace) => held + by * pace, read));
    for (const { target, effect } of racers) this.#doubt(target, "fleeting" + (effect.pseudoElement ?? ""));
    for (const element of neverShowing(loops.filter(({ effect }) => !effect.pseudoElement))) this.#doubt(element, "fleeting");
    for (const element of root.querySelectorAll("svg, video")) this.#pause(element);
    for (const marquee of root.querySelectorAll("marquee")) if (marqueeSpeed(marquee) > FASTEST_TEXT) this.#doubt(marquee, "fleeting");
  }

  /**
   * Lays out the contents of elements that are far from the window, as scrolling to them would.
   * @param {Element[]} elements
   */
  layOut(elements) {
    if (elements.length === 0) return;
    const overrides = new Overrides("layout");
    const sized = elements.map((element) => /strict|(^| )size/.test(getComputedStyle(element).contain));
    elements.forEach((element, i) => {
      overrides.set(element, "", ["content-visibility: visible", `contain: ${sized[i] ? "strict" : "content"}`]);
    });
    this.#resumers.push(() => overrides.remove());
  }

  resume() {
    for (const resume of this.#resumers.splice(0)) resume();
  }

  /**
   * @param {Animation} animation
   * @returns {Loop | undefined} if its moment is yet to be picked
   */
  #settle(animation) {
    const effect = animation.effect;
    if (!(effect instanceof KeyframeEffect) || !effect.target) return;
    if (animation.timeline && !(animation.timeline instanceof DocumentTimeline)) {
      this.#doubt(effect.target, "scroll-driven");
      return;
    }
    const { endTime, delay = 0, duration, iterations = 1 } = effect.getComputedTiming();
    const pace = paceOf(animation);
    const runs = animation.playState === "running" && pace !== 0;
    const ends = runs && Number(endTime) <= LONGEST_WAIT_MS * pace;
    if (ends) animation.finish();
    this.#doubt(effect.target, ends && effect.getComputedTiming().progress === null ? "ended" : "animated");
    if (ends || !runs) return;
    this.#hold(animation);
    const now = Number(animation.currentTime);
    if (iterations > 1 && delay <= LONGEST_WAIT_MS * pace && Number(duration) > 0) {
      const round = Math.min(Number(duration), LONGEST_ROUND_MS * pace);
      // Of a round too long to sit through, a person sees the part that comes next.
      const start = round === duration ? 0 : now - (animation.playbackRate < 0 ? round : 0);
      return { animation, effect, target: effect.target, start: Math.max(delay, start, 0), round };
    }
    animation.currentTime = Math.max(now, laterMoment() * animation.playbackRate);
  }

  /** @param {Animation} animation */
  #hold(animation) {
    const { currentTime } = animation;
    animation.pause();
    this.#resumers.push(() => {
      animation.currentTime = currentTime;
      animation.play();
    });
  }

  /**
   * Stops a marquee with its text halfway across.
   * @param {ShadowRoot} root
   */
  stopMarquee(root) {
    for (const animation of root.getAnimations()) {
      this.#hold(animation);
      animation.currentTime = Number(animation.effect?.getComputedTiming().duration) / 2;
    }
  }

  /** @param {Element} element */
  #pause(element) {
    if (element instanceof SVGSVGElement && element.querySelector("animate, set, animateTransform, animateMotion")) {
      element.pauseAnimations();
      element.setCurrentTime(Math.max(element.getCurrentTime(), laterMoment() / 1000));
      this.#resumers.push(() => element.unpauseAnimations());
      for (const text of racingIn(element)) this.#doubt(text, "fleeting");
    } else if (element instanceof HTMLVideoElement && !element.paused) {
      element.pause();
      this.#resumers.push(() => element.play().catch(() => {}));
    }
  }
}

/**
 * How far an animation's own clock moves in a millisecond of a person's.
 * @param {Animation} animation
 */
function paceOf(animation) {
  return Math.abs(animation.playbackRate);
}

/** @param {Element} element */
function holdsText(element) {
  return /\S/.test(unshadowed(element).textContent);
}

/** @param {CSSStyleDeclaration} style */
function opacityOf(style) {
  const shows = style.visibility === "visible" && style.display !== "none" && !/^rgba.*, 0\)$/.test(style.color);
  return shows ? Number(style.opacity) : 0;
}

/**
 * Reads something while some loops are at other moments.
 * @template T
 * @param {Loop[]} loops
 * @param {(held: number, pace: number) => number} momentFor
 * @param {() => T} read
 */
function lookAt(loops, momentFor, read) {
  const held = loops.map(({ animation }) => Number(animation.currentTime));
  loops.forEach(({ animation }, i) => (animation.currentTime = momentFor(held[i], paceOf(animation))));
  const result = read();
  loops.forEach(({ animation }, i) => (animation.currentTime = held[i]));
  return result;
}

/**
 * Where a loop has put its target. No script can measure a pseudo-element, so its styles are added up.
 * @param {Loop} loop
 */
function positionOf({ target, effect }) {
  const host = unshadowed(target).getBoundingClientRect();
  if (!effect.pseudoElement) return host;
  const style = getComputedStyle(target, effect.pseudoElement);
  const pixels = (/** @type {string} */ value, whole = 0) => parseFloat(value) * (value.endsWith("%") ? whole / 100 : 1) || 0;
  const sum = (/** @type {string[]} */ ...values) => values.reduce((total, value) => total + pixels(value, host.width), 0);
  const [across, down = ""] = style.translate.split(" ");
  const { e, f } = new DOMMatrix(style.transform);
  return {
    x: host.x + e + pixels(across, pixels(style.width)) + sum(style.left, style.marginLeft, style.paddingLeft, style.textIndent),
    y: host.y + f + pixels(down, pixels(style.height)) + sum(style.top, style.marginTop, style.paddingTop),
  };
}

/**
 * The texts that a paused drawing's own animations move too fast to be read.
 * @param {SVGSVGElement} drawing
 */
function racingIn(drawing) {
  const held = drawing.getCurrentTime();
  const texts = [...drawing.querySelectorAll("text, tspan, textPath, use, foreignObject")];
  return racing(texts, (text) => text.getBoundingClientRect(), (by, read) => {
    drawing.setCurrentTime(held + by / 1000);
    const positions = read();
    drawing.setCurrentTime(held);
    return positions;
  });
}

/**
 * In pixels a millisecond. Without truespeed, the browser takes at least 60 ms for a step.
 * @param {HTMLMarqueeElement} marquee
 */
function marqueeSpeed({ scrollAmount, scrollDelay, trueSpeed }) {
  return scrollAmount / Math.max(scrollDelay, trueSpeed ? 0 : 60);
}

/** @typedef {{x: number, y: number}} Position */

/**
 * The items that move too fast to be read, both before and after the moment at which they are held.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Position} locate
 * @param {(ms: number, read: () => Position[]) => Position[]} lookAhead
 */
function racing(items, locate, lookAhead) {
  if (items.length === 0) return [];
  const positions = () => items.map(locate);
  const here = positions();
  const areFar = (/** @type {number} */ by) =>
    lookAhead(by, positions).map(({ x, y }, i) => Math.hypot(x - here[i].x, y - here[i].y) > FASTEST_TEXT * Math.abs(by));
  // The short step finds a quick loop and the long one a run of jumps. A page cannot keep time with either.
  return [4, 40].flatMap((least) => {
    const step = least * (1 + Math.random() / 2);
    const [before, after] = [areFar(-step), areFar(step)];
    return items.filter((_, i) => before[i] && after[i]);
  });
}

/**
 * Each loop is held at its own best moment. This finds the elements on and round which they never agree.
 * @param {Loop[]} loops
 */
function neverShowing(loops) {
  const byTarget = Map.groupBy(loops, ({ target }) => target);
  let pending = [...byTarget].flatMap(([element, own]) => {
    const line = lineageOf(element).filter((each) => byTarget.has(each));
    return own.length > 1 || line.length > 1 ? { element, styles: line.map((each) => getComputedStyle(each)), showings: 0 } : [];
  });
  const countShowings = () => {
    for (const each of pending) {
      const opacity = each.styles.reduce((product, style) => product * Number(style.opacity), 1);
      if (each.styles[0].visibility === "visible" && opacity > 0.1) each.showings++;
    }
  };
  for (let i = 0; i < MOMENTS.text && pending.length > 0; i++) {
    const moment = LONGEST_WAIT_MS + Math.random() * LONGEST_ROUND_MS;
    lookAt(loops, (_, pace) => moment * pace, countShowings);
    pending = pending.filter(({ showings }) => showings < 2);
  }
  return pending.map(({ element }) => element);
}

/**
 * An element and its ancestors, from the inside out.
 * @param {Element} element
 */
function lineageOf(element) {
  const line = [];
  for (let at = /** @type {Element | null} */ (element); at; at = unshadowed(at).parentElement) line.push(at);
  return line;
}

/**
 * Sorts loops into groups in which none styles the target of another, outermost first.
 * @param {Loop[]} loops
 */
function independentGroups(loops) {
  /** By depth, then by turn on one element. @type {Loop[][][]} */
  const groups = [];
  for (const [target, own] of Map.groupBy(loops, (loop) => loop.target)) {
    const turns = (groups[lineageOf(target).length] ??= []);
    own.forEach((loop, turn) => (turns[turn] ??= []).push(loop));
  }
  return groups.flat();
}

/** A moment, after short animations have ended, that a page cannot foresee. */
function laterMoment() {
  return LONGEST_WAIT_MS * (1 + Math.random() / 2);
}

/**
 * Samples each loop's round, and holds it at its typical moment. The moments are shifted at random, so a flash cannot aim at one.
 * @param {Loop[]} loops
 */
function holdAtTypicalMoments(loops) {
  const shift = Math.random();
  const sampled = loops.map((loop) => ({
    ...loop,
    style: getComputedStyle(loop.target, loop.effect.pseudoElement),
    count: loop.effect.pseudoElement || holdsText(loop.target) ? MOMENTS.text : MOMENTS.other,
    animated: [...new Set(loop.effect.getKeyframes().flatMap(Object.keys))],
    samples: /** @type {Sample[]} */ ([]),
  }));
  for (let i = 0; i < MOMENTS.text; i++) {
    const due = sampled.filter(({ count }) => i < count);
    const moments = due.map(({ animation, start, round, count }) => (animation.currentTime = start + ((i + shift) / count) * round));
    due.forEach(({ style, animated, samples }, j) => {
      samples.push({ moment: moments[j], opacity: opacityOf(style), pose: animated.map((name) => Reflect.get(style, name)).join() });
    });
  }
  for (const each of sampled) each.animation.currentTime = typicalMoment(each, each.samples);
}

/** @typedef {{moment: number, opacity: number, pose: string}} Sample */

/**
 * Picks the moment of a round at which to judge an element: where it is as opaque as it stays for
 * long enough to be read, in the commonest such pose, and nearest the middle, where a ticker shows most.
 * @param {Loop} loop
 * @param {Sample[]} samples
 */
function typicalMoment({ animation, start, round }, samples) {
  const needed = Math.max(2, Math.round(samples.length * Math.min(1 / 3, (SHORTEST_SHOWING_MS * paceOf(animation)) / round)));
  const lasting = samples.map(({ opacity }) => opacity).sort((a, b) => b - a)[needed - 1];
  const candidates = samples.filter(({ opacity }) => opacity === lasting);
  const poses = Map.groupBy(candidates, ({ pose }) => pose);
  const rank = (/** @type {Sample} */ { pose, moment }) =>
    (poses.get(pose)?.length ?? 0) - Math.abs((moment - start) / round - 0.5);
  return candidates.reduce((best, sample) => (rank(sample) > rank(best) ? sample : best)).moment;
}

/**
 * @param {AbstractRange} bounds
 * @returns {Node}
 */
function elementAround(bounds) {
  const range = new Range();
  range.setStart(bounds.startContainer, 0);
  range.setEnd(bounds.endContainer, 0);
  const around = range.commonAncestorContainer;
  if (around instanceof Element) return around;
  return around.parentElement ?? ownDocument.documentElement;
}
