// Scrolls to wherever scrolling may bring out more text: what the page observes,
// text that is laid out but not shown, and the end of whatever it listens to.
/** @param {Probe} probe */ (probe) => {
  /** A listener gets at most this many stops on the way to its end. */
  const MAX_STEPS = 12;
  /** An observer with more targets than this is only marking the reader's place in full ones. */
  const FEW_TARGETS = 8;
  /** How many of the texts that scrolling added are looked for afterwards. */
  const MAX_ADDITIONS = 2000;
  const SHORT_TEXT = 40;
  /** Once so many veiled elements of one kind have stayed so in view, the rest are taken for tool tips and the like. */
  const FRUITLESS_VISITS = 2;
  /** Nobody waits for an animation that takes longer to show its text. */
  const LONGEST_REVEAL_MS = 10000;
  const PINNED = ["opacity", "visibility", "display", "transform", "clip-path", "filter"];

  /** @typedef {{element: Element, observed: boolean, shown: boolean, kind?: string}} Stop */
  /** @type {Stop[]} */
  let stops = [];
  /** @type {Stop[]} */
  let inView = [];
  /** @type {Map<Element, number>} The length of each scroller when it was last gone through. */
  const lengths = new Map();
  /** @type {Map<Element, {top: number, left: number}>} */
  const origins = new Map();
  let moves = 0;
  /** @type {WeakMap<Element, number>} How long the scroller of each stop was when it was visited. */
  const visited = new WeakMap();

  /** @type {Map<string, number>} For each kind of veiled element, how many stayed so. One that did not makes it negative for good. */
  const fruitless = new Map();

  /** @type {Set<Element>} The boxes over which the wheel has been turned. */
  const turned = new Set();
  /** @type {Element | undefined} The one over which it is yet to be turned back. */
  let turning;

  /** The page's extent at the latest search for veiled elements, and those that it found or whose attributes have changed since. */
  const searched = { extent: "", candidates: /** @type {Set<Element>} */ (new Set()) };

  /** @type {Addition[]} The texts that scrolling has added. */
  let added = [];
  const additions = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      const parent = type === "characterData" ? target.parentElement : target;
      for (const node of type === "characterData" ? [target] : addedNodes) {
        const text = node.textContent?.trim();
        if (text && parent instanceof Element && !parent.closest("head, style")) added.push({ node, parent, text, lost: false });
      }
    }
    for (const { attributeName, target } of records) {
      if (attributeName) searched.candidates.add(/** @type {Element} */ (target));
      if (attributeName === "style" && target instanceof HTMLElement && target.style.transform) probe.slid.add(target);
    }
  });

  const root = () => document.scrollingElement ?? document.documentElement;

  /** @param {Element} element */
  function scrolls(element) {
    if (element === root() || !/auto|scroll/.test(getComputedStyle(element).overflow)) return false;
    return element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
  }

  /** @type {Map<Element, Element[]>} What scrollersOf has found during this move. */
  const knownScrollers = new Map();

  /**
   * The boxes round an element that a person can scroll, innermost first.
   * @param {Element} element
   * @returns {Element[]}
   */
  function scrollersOf(element) {
    const parent = probe.parentOf(element);
    if (!parent) return [root()];
    const scrollers = knownScrollers.get(parent) ?? [...(scrolls(parent) ? [parent] : []), ...scrollersOf(parent)];
    knownScrollers.set(parent, scrollers);
    return scrollers;
  }

  /** @param {Element} scroller */
  const windowOf = (scroller) =>
    scroller === root() ? new DOMRect(0, 0, innerWidth, innerHeight) : scroller.getBoundingClientRect();

  /**
   * @param {Element} scroller
   * @param {ScrollToOptions} to
   */
  function move(scroller, to) {
    const { scrollTop: top, scrollLeft: left } = scroller;
    if (!origins.has(scroller)) origins.set(scroller, { top, left });
    probe.scrollTo(scroller, to);
    if (scroller.scrollTop !== top || scroller.scrollLeft !== left) moves++;
  }

  /** @param {Element} element */
  function bringIntoView(element) {
    for (const scroller of scrollersOf(element)) {
      const box = element.getBoundingClientRect();
      const frame = windowOf(scroller);
      const aside = box.left >= frame.right || box.right <= frame.left;
      move(scroller, {
        top: scroller.scrollTop + box.top - frame.top - Math.max(0, frame.height - box.height) / 3,
        left: scroller.scrollLeft + (aside ? box.left - frame.left : 0),
      });
    }
  }

  /**
   * Whether an element is well inside every window that it is seen through.
   * @param {Element} element
   * @param {number} share how much of each window's height counts, from its top
   */
  function isInView(element, share) {
    const box = element.getBoundingClientRect();
    return scrollersOf(element).every((scroller) => {
      const frame = windowOf(scroller);
      return box.top >= frame.top && box.bottom <= frame.top + share * frame.height && box.left < frame.right;
    });
  }

  /** Elements with text that have a box but are transparent or invisible. */
  function veiled() {
    /** @type {Element[]} */
    const found = [];
    /** @param {Element} element */
    const search = (element) => {
      if (probe.shows(element) || getComputedStyle(element).display === "contents") {
        for (let child = element.firstElementChild; child; child = child.nextElementSibling) search(child);
      } else if (element.localName !== "select" && element.checkVisibility() && (element.textContent ?? "").trim().length > 3) {
        found.push(element);
      }
    };
    const isOutermost = (/** @type {Element} */ element) => {
      for (let at = element.parentElement; at; at = at.parentElement) if (searched.candidates.has(at)) return false;
      return true;
    };
    // Unless the page has grown or has a new sheet, they are looked for only inside the candidates.
    const heights = [...new Set([root(), ...origins.keys()])].map((box) => box.scrollHeight);
    const extent = [probe.roots.length, added.length, document.styleSheets.length, ...heights].join();
    (extent === searched.extent ? [...searched.candidates].filter(isOutermost) : probe.roots.flatMap((tree) => [...tree.children])).forEach(search);
    Object.assign(searched, { extent, candidates: new Set(found) });
    return found;
  }

  /**
   * An element that is itself observed is of no kind, and is always visited, unless it is a control among many targets.
   * @param {Element} element
   */
  function kindOf(element) {
    const isChosen = (/** @type {Set<Element>} */ targets) => targets.has(element) && (targets.size <= FEW_TARGETS || !element.matches("a, button"));
    if ([...probe.observers.values()].some(isChosen)) return undefined;
    return `${element.parentElement?.tagName} ${element.tagName} ${element.getAttribute("class")} ${element.getAttributeNames()}`;
  }

  /** @param {Stop} stop */
  const isPromising = ({ kind }) => !kind || (fruitless.get(kind) ?? 0) < FRUITLESS_VISITS;

  /** @param {Element} target */
  const mayStandForText = (target) =>
    !target.matches("img, picture, video") &&
    (probe.isSingledOut(target) || (!target.matches("a, h1, h2, h3, h4, h5, h6") && !probe.marksPlace(target)));

  /** The observed elements that may stand for more text. */
  function observed() {
    const found = probe.matching("iframe[loading=lazy]");
    for (const targets of probe.observers.values()) {
      const likely = [...targets].filter(mayStandForText);
      const isShort = (/** @type {Element} */ target) => (target.textContent ?? "").trim().length < SHORT_TEXT;
      found.push(...(likely.length > FEW_TARGETS ? [...likely.filter(isShort), ...likely.slice(-1)] : likely));
    }
    return found.filter((element) => element.checkVisibility());
  }

  /** @param {Element} element */
  const lengthRound = (element) => scrollersOf(element)[0].scrollHeight + scrollersOf(element)[0].scrollWidth;

  function findStops() {
    const isObserved = probe.observesContent();
    /** @type {Stop[]} */
    const found = [];
    for (const element of veiled()) {
      // One that is in view from the start has had its chance to appear.
      if (origins.size === 0 && isInView(element, 0.75)) visited.set(element, lengthRound(element));
      if (!visited.has(element)) found.push({ element, observed: isObserved, shown: false, kind: kindOf(element) });
    }
    for (const element of observed()) {
      // The marker at the end of a list is worth another visit once the list has grown.
      const moved = visited.get(element) !== lengthRound(element) && isNearEnd(element);
      if (!visited.has(element) || moved) found.push({ element, observed: true, shown: probe.shows(element) });
    }
    return found.filter(isPromising).sort((a, b) => a.element.getBoundingClientRect().top - b.element.getBoundingClientRect().top);
  }

  /**
   * Whether little text follows an element among its siblings.
   * @param {Element} element
   */
  const isNearEnd = (element) => (element.textContent ?? "").trim().length < SHORT_TEXT || !element.nextElementSibling;

  /**
   * Keeps an element as it looked while it was in view, since pages undo their
   * reveals, or their hiding, once it has left.
   * @param {Stop} stop
   */
  function pin({ element, shown, kind }) {
    for (const animation of element.getAnimations()) {
      if (probe.endsWithin(animation, LONGEST_REVEAL_MS)) animation.finish();
    }
    const changed = !element.isConnected || probe.shows(element) !== shown;
    const style = getComputedStyle(element);
    // What lies over other content is mostly waiting for the mouse.
    const visits = style.position === "absolute" ? FRUITLESS_VISITS : 1;
    if (kind) fruitless.set(kind, changed ? -Infinity : (fruitless.get(kind) ?? 0) + visits);
    if (!element.isConnected || !changed) return;
    const kept = PINNED.map((name) => `${name}: ${style.getPropertyValue(name)}`);
    probe.impose(element, kept);
  }

  /** Goes to the next stop, and reports whether there was one that it took scrolling to reach. */
  async function visitStop() {
    while (stops.length > 0) {
      const [first] = stops;
      const movesBefore = moves;
      // An observer speaks only when its target comes into view, so it has to leave first.
      if (first.observed && visited.has(first.element) && isInView(first.element, 1)) {
        move(scrollersOf(first.element)[0], { top: 0 });
        await probe.nextFrame();
      }
      bringIntoView(first.element);
      const beyond = stops.findIndex((stop) => stop !== first && !isInView(stop.element, 0.75));
      const reached = stops.splice(0, beyond < 0 ? stops.length : beyond);
      for (const { element } of reached) visited.set(element, lengthRound(element));
      if (moves === movesBefore && reached.every((stop) => stop.shown)) continue;
      inView = reached;
      if (inView.some((stop) => stop.observed)) await probe.nextFrame();
      return true;
    }
    return false;
  }

  /**
   * Whether a box scrolls on for a screenful after its last text.
   * @param {Element} box
   */
  function endsEmpty(box) {
    if (box.scrollHeight <= 2 * box.clientHeight || !scrolls(box)) return false;
    const end = box.getBoundingClientRect().top - box.scrollTop + box.scrollHeight - box.clientHeight;
    const leaves = [...box.querySelectorAll("*")].filter((element) => element.childElementCount === 0 && /\S/.test(element.textContent));
    return leaves.length > 0 && leaves.every((leaf) => leaf.getBoundingClientRect().bottom < end);
  }

  /** The scrollers that the page listens to. */
  function listenedTo() {
    const captured = probe.capturesScrolling ? probe.all("*").filter(endsEmpty) : [];
    const boxes = [...probe.scrollers, ...probe.matching("[onscroll]"), ...captured].filter((target) => target instanceof Element);
    const whole = probe.scrollers.has(window) || probe.scrollers.has(document) || window.onscroll || document.onscroll;
    return [...(whole ? [root()] : []), ...boxes.filter(scrolls)];
  }

  /**
   * Goes through the part of a scroller that is new.
   * @param {Element} scroller
   */
  function sweep(scroller) {
    const end = scroller.scrollHeight - scroller.clientHeight;
    const start = Math.max(0, (lengths.get(scroller) ?? 0) - scroller.clientHeight);
    const stride = Math.max(0.8 * scroller.clientHeight, (end - start) / MAX_STEPS, 1);
    lengths.set(scroller, scroller.scrollHeight);
    for (let top = start + stride; top < end; top += stride) move(scroller, { top });
    const hasColumns = scroller !== root() && (scroller.closest(probe.grids) ?? scroller.querySelector(`${probe.grids}, table`));
    move(scroller, { top: end, left: hasColumns ? scroller.scrollWidth : undefined });
  }

  /** Turns the wheel over the next box that may redraw its text for that, or turns it back. Reports whether there was one. */
  function turnWheel() {
    const box = turning;
    if (box) {
      probe.turnWheel(box, 0, -box.clientHeight);
      turning = undefined;
      // It does not move its text but replaces it, so it is not for sliders.js.
      if (added.some(({ parent }) => box.contains(parent))) probe.wheeled.forEach((inner) => box.contains(inner) && probe.wheeled.delete(inner));
      return true;
    }
    turning = probe.wheelTakers().find((next) => !turned.has(next));
    if (!turning) return false;
    turned.add(turning);
    probe.turnWheel(turning, 0, turning.clientHeight);
    return true;
  }

  probe.slid = new Set();
  probe.scrollWindow = (top) => move(root(), { top });

  return {
    /**
     * Makes one move.
     * @returns {Promise<"moved" | "again" | "sliders" | "done">} "again" if it took a new search to find it,
     * and "sliders" if all that is left is for sliders.js
     */
    async next() {
      for (const tree of probe.roots) additions.observe(tree, { subtree: true, childList: true, characterData: true, attributes: true });
      knownScrollers.clear();
      inView.splice(0).forEach(pin);
      stops = stops.filter(isPromising);
      if (await visitStop()) return "moved";
      stops = findStops();
      if (await visitStop()) return "again";
      const grown = listenedTo().find((scroller) => scroller.scrollHeight > (lengths.get(scroller) ?? 0));
      if (grown) {
        sweep(grown);
        return "again";
      }
      if (turnWheel()) return "moved";
      searched.extent = ""; // a click may come before the next search
      return probe.slid.size + probe.wheeledBoxes().length > 0 ? "sliders" : "done";
    },

    /** Scrolls everything back, and reports whether anything had moved. */
    async back() {
      inView.splice(0).forEach(pin);
      const moved = [...origins].filter(
        ([scroller, { top, left }]) => scroller.scrollTop !== top || scroller.scrollLeft !== left,
      );
      for (const [scroller, origin] of moved) move(scroller, origin);
      if (moved.length > 0 && probe.observesContent()) await probe.nextFrame();
      return moved.length + turned.size > 0;
    },

    /** Whether text came and went again, as in a list that keeps only the rows in view. It is left in probe.recycled. */
    lostRows() {
      additions.disconnect();
      const recent = added.slice(-MAX_ADDITIONS);
      added = [];
      if (recent.length === 0) return false;
      const present = probe.roots.map((tree) => (tree === document ? document.body : tree).textContent).join("");
      for (const addition of recent) {
        // An element that is still there may have been filled in since. Rows, such as those of a log, may all begin alike.
        const { node, text } = addition;
        addition.lost = !present.includes(node instanceof Element && node.isConnected ? text.slice(0, SHORT_TEXT) : text);
      }
      probe.recycled = { additions: recent, scrolled: [...origins.keys()], turned: [...turned] };
      return recent.some(({ lost }) => lost);
    },
  };
};
