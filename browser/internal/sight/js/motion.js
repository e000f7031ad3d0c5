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

/** Brings animations to rest, and finds what is styled from outside the style sheets. */
class Motion {
  /** @type {(() => void)[]} */
  #resumers = [];
  /** By element: why its look is not all in its style. @type {Map<Node, string>} */
  doubts = new Map();
  /** By element: its endless animations. @type {Map<Element, Animation[]>} */
  #endless = new Map();

  constructor() {
    const selection = ownDocument.getSelection();
    const highlighted = [...CSS.highlights.values()].flatMap((highlight) => [...highlight]);
    if (selection?.type === "Range") highlighted.push(selection.getRangeAt(0));
    for (const range of highlighted) this.doubts.set(elementAround(range), "highlight");
    this.still(ownDocument); // last, since its doubts are the graver
  }

  /** @param {Document | ShadowRoot} root */
  still(root) {
    const animations = root.getAnimations();
    for (const animation of animations) this.#settle(animation);
    for (const element of new Set(animations.map(({ effect }) => effect instanceof KeyframeEffect && effect.target))) {
      const own = element && this.#endless.get(element);
      if (own && (races(element, own) || !this.#showsLongEnough(element))) this.doubts.set(element, "fleeting");
    }
    for (const element of root.querySelectorAll("svg, video")) this.#pause(element);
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

  /** @param {Animation} animation */
  #settle(animation) {
    const effect = animation.effect;
    if (!(effect instanceof KeyframeEffect) || !effect.target) return;
    if (animation.timeline && !(animation.timeline instanceof DocumentTimeline)) {
      this.doubts.set(effect.target, "scroll-driven");
      return;
    }
    if (!this.doubts.has(effect.target)) this.doubts.set(effect.target, "animated");
    if (animation.playState !== "running" || animation.playbackRate === 0) return;
    const { endTime, delay = 0, duration, iterations = 1 } = effect.getComputedTiming();
    const pace = paceOf(animation);
    if (Number(endTime) <= LONGEST_WAIT_MS * pace) {
      animation.finish();
      return;
    }
    this.#hold(animation);
    const now = Number(animation.currentTime);
    if (iterations > 1 && delay <= LONGEST_WAIT_MS * pace && Number(duration) > 0) {
      const round = Math.min(Number(duration), LONGEST_ROUND_MS * pace);
      // Of a round too long to sit through, a person sees the part that comes next.
      const start = round === duration ? 0 : now - (animation.playbackRate < 0 ? round : 0);
      animation.currentTime = typicalMoment(animation, effect, Math.max(delay, start, 0), round);
      const { target, pseudoElement } = effect;
      if (!pseudoElement) this.#endless.set(target, [...(this.#endless.get(target) ?? []), animation]);
    } else {
      animation.currentTime = Math.max(now, laterMoment() * animation.playbackRate);
    }
  }

  /**
   * Each animation is held at its own best moment. This asks whether those on and round an element ever agree.
   * @param {Element} element
   */
  #showsLongEnough(element) {
    const line = [];
    for (let at = /** @type {Element | null} */ (element); at; at = unshadowed(at).parentElement) if (this.#endless.has(at)) line.push(at);
    const animations = line.flatMap((each) => this.#endless.get(each) ?? []);
    if (animations.length < 2) return true;
    const styles = line.map((each) => getComputedStyle(each));
    let showings = 0;
    for (let i = 0; i < MOMENTS.text && showings < 2; i++) {
      const moment = LONGEST_WAIT_MS + Math.random() * LONGEST_ROUND_MS;
      const opacity = () => styles.reduce((product, style) => product * Number(style.opacity), 1);
      showings += lookAt(animations, (_, pace) => moment * pace, () => Number(styles[0].visibility === "visible" && opacity() > 0.1));
    }
    return showings >= 2;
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
 * Reads something while some paused animations are at other moments.
 * @template T
 * @param {Animation[]} animations
 * @param {(held: number, pace: number) => number} momentFor
 * @param {() => T} read
 */
function lookAt(animations, momentFor, read) {
  const held = animations.map((animation) => Number(animation.currentTime));
  animations.forEach((animation, i) => (animation.currentTime = momentFor(held[i], paceOf(animation))));
  const result = read();
  animations.forEach((animation, i) => (animation.currentTime = held[i]));
  return result;
}

/**
 * Whether an element moves too fast to be read, both before and after the moment at which it is held.
 * @param {Element} element
 * @param {Animation[]} animations
 */
function races(element, animations) {
  const place = () => unshadowed(element).getBoundingClientRect();
  const here = place();
  const isFar = (/** @type {number} */ by) => {
    const there = lookAt(animations, (held, pace) => held + by * pace, place);
    return Math.hypot(there.x - here.x, there.y - here.y) > FASTEST_TEXT * Math.abs(by);
  };
  // The short step finds a quick loop and the long one a run of jumps. A page cannot keep time with either.
  return [4, 40].map((least) => least * (1 + Math.random() / 2)).some((step) => isFar(-step) && isFar(step));
}

/** A moment, after short animations have ended, that a page cannot foresee. */
function laterMoment() {
  return LONGEST_WAIT_MS * (1 + Math.random() / 2);
}

/**
 * Picks the moment of a round at which to judge an element: where it is as opaque as it
 * stays for long enough to be read, in the commonest such pose, and nearest the middle,
 * where a ticker shows most. The moments are shifted at random, so a flash cannot aim at one.
 * @param {Animation} animation a paused one
 * @param {KeyframeEffect} effect
 * @param {number} start
 * @param {number} round
 */
function typicalMoment(animation, effect, start, round) {
  const target = /** @type {Element} */ (effect.target);
  const style = getComputedStyle(target, effect.pseudoElement);
  const count = effect.pseudoElement || holdsText(target) ? MOMENTS.text : MOMENTS.other;
  const animated = [...new Set(effect.getKeyframes().flatMap(Object.keys))];
  const shift = Math.random();
  const samples = Array.from({ length: count }, (_, i) => {
    const moment = (animation.currentTime = start + ((i + shift) / count) * round);
    return { moment, opacity: opacityOf(style), pose: animated.map((name) => Reflect.get(style, name)).join() };
  });
  const needed = Math.max(2, Math.round(count * Math.min(1 / 3, (SHORTEST_SHOWING_MS * paceOf(animation)) / round)));
  const lasting = samples.map(({ opacity }) => opacity).sort((a, b) => b - a)[needed - 1];
  const candidates = samples.filter(({ opacity }) => opacity === lasting);
  const poses = Map.groupBy(candidates, ({ pose }) => pose);
  const rank = (/** @type {typeof samples[number]} */ { pose, moment }) =>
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
