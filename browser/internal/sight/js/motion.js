/* global ownDocument, Overrides */
/* exported Motion */

/** An animation that ends later than this is judged as it is now. */
const LONGEST_WAIT_MS = 10_000;

/** Where to look in one round of an endless animation. A ticker shows most in the middle. */
const MOMENTS = [0.5, 0.25, 0.75, 0, 0.99];

/** Brings animations to rest, and finds what is styled from outside the style sheets. */
class Motion {
  /** @type {(() => void)[]} */
  #resumers = [];
  /** By element: why its look is not all in its style. @type {Map<Node, string>} */
  doubts = new Map();

  constructor() {
    this.still(ownDocument);
    const selection = ownDocument.getSelection();
    const highlighted = [...CSS.highlights.values()].flatMap((highlight) => [...highlight]);
    if (selection?.type === "Range") highlighted.push(selection.getRangeAt(0));
    for (const range of highlighted) this.doubts.set(elementAround(range), "highlight");
  }

  /** @param {Document | ShadowRoot} root */
  still(root) {
    for (const animation of root.getAnimations()) this.#settle(animation);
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
    const { endTime, delay = 0, duration, iterations } = effect.getComputedTiming();
    if (Number(endTime) <= LONGEST_WAIT_MS) {
      animation.finish();
      return;
    }
    const repeats = iterations === Infinity && delay <= LONGEST_WAIT_MS;
    const moments = repeats ? MOMENTS.map((share) => delay + share * Number(duration)) : [Number(animation.currentTime)];
    this.#hold(animation, effect, moments);
  }

  /**
   * Pauses an animation at the first of the moments at which its element is most opaque.
   * @param {Animation} animation
   * @param {KeyframeEffect} effect
   * @param {number[]} moments
   */
  #hold(animation, effect, moments) {
    animation.pause();
    const style = getComputedStyle(/** @type {Element} */ (effect.target), effect.pseudoElement);
    const opacities = moments.map((moment) => {
      animation.currentTime = moment;
      return style.visibility === "visible" ? Number(style.opacity) : 0;
    });
    animation.currentTime = moments[opacities.indexOf(Math.max(...opacities))];
    this.#resumers.push(() => animation.play());
  }

  /**
   * Stops a marquee with its text halfway across.
   * @param {ShadowRoot} root
   */
  stopMarquee(root) {
    for (const animation of root.getAnimations()) {
      const effect = /** @type {KeyframeEffect} */ (animation.effect);
      this.#hold(animation, effect, [Number(effect.getComputedTiming().duration) / 2]);
    }
  }

  /** @param {Element} element */
  #pause(element) {
    if (element instanceof SVGSVGElement && element.querySelector("animate, set, animateTransform, animateMotion")) {
      element.pauseAnimations();
      element.setCurrentTime(Math.max(element.getCurrentTime(), LONGEST_WAIT_MS / 1000));
      this.#resumers.push(() => element.unpauseAnimations());
    } else if (element instanceof HTMLVideoElement) {
      element.pause();
    }
  }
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
