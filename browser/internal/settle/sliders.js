// Finds boxes that the page scrolls by script, and tries them as a person would. One
// that showed all of its text on the way is made to scroll by itself, to be measured.
/** @param {Probe} probe */ (probe) => {
  /** A shorter shift than this, in px, is an ornament. */
  const LEAST_TRAVEL = 100;
  const MAX_STOPS = 100;
  /** How often to wait at either end for a page that eases towards it. */
  const MAX_WAITS = 20;
  const MAX_WHEEL_TURNS = 1000;
  const AXES = /** @type {const} */ ([
    { name: "y", start: "top", end: "bottom", shift: "m42", drift: "m41" },
    { name: "x", start: "left", end: "right", shift: "m41", drift: "m42" },
  ]);

  /**
   * @typedef {object} Track contents that a transform moves as the window scrolls
   * @property {Element} element
   * @property {Element | undefined} frame the box that clips it
   * @property {typeof AXES[number]} axis
   * @property {number} shown how much of it has been in view, without a gap from its start
   * @property {number} start where it began at the last look
   */
  /** @type {Track[]} */
  let tracks = [];
  /** @type {{top: number, waits: number}[]} The first is where the window is. */
  let stops = [];
  /** @type {WeakSet<Element>} */
  const tried = new WeakSet();

  /** @param {Element} element */
  function ancestorsOf(element) {
    const ancestors = [];
    for (let at = probe.parentOf(element); at; at = probe.parentOf(at)) ancestors.push(at);
    return ancestors;
  }

  /** @param {Element} element */
  const clips = (element) => /hidden|clip/.test(getComputedStyle(element).overflow);
  /** @param {Element} element */
  const isHeld = (element) => /fixed|sticky/.test(getComputedStyle(element).position);

  /**
   * The part of the window that a box takes.
   * @param {Element | undefined} frame
   */
  function openingOf(frame) {
    const whole = new DOMRect(0, 0, innerWidth, innerHeight);
    const { top, left, bottom, right } = frame?.getBoundingClientRect() ?? whole;
    return { top: Math.max(top, 0), left: Math.max(left, 0), bottom: Math.min(bottom, whole.bottom), right: Math.min(right, whole.right) };
  }

  /**
   * Whether any text in an element passes a test.
   * @param {Element} element
   * @param {(box: DOMRect, text: Node) => boolean} test
   */
  function hasText(element, test) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const range = new Range();
    while (walker.nextNode()) {
      if (!walker.currentNode.nodeValue?.trim()) continue;
      range.selectNodeContents(walker.currentNode);
      const box = range.getBoundingClientRect();
      if (box.width > 0 && test(box, walker.currentNode)) return true;
    }
    return false;
  }

  /**
   * With the window at its end, finds whether an element has slid along in a box that stayed.
   * @param {Element} element
   * @returns {Track[]}
   */
  function asTrack(element) {
    const matrix = new DOMMatrix(getComputedStyle(element).transform);
    const axis = AXES.find(({ shift }) => matrix[shift] < -LEAST_TRAVEL);
    if (!axis || tried.has(element)) return [];
    const ancestors = ancestorsOf(element);
    const held = [element, ...ancestors].findLastIndex(isHeld);
    if (held < 0) return [];
    const frame = ancestors.slice(0, held).find(clips);
    const bounds = frame?.getBoundingClientRect() ?? openingOf(frame);
    if (!hasText(element, (box) => box[axis.end] - matrix[axis.shift] > bounds[axis.end])) return [];
    tried.add(element);
    return [{ element, frame, axis, shown: 0, start: Infinity }];
  }

  /**
   * Notes how much of a track shows, and reports whether it has moved.
   * @param {Track} track
   */
  function lookAt(track) {
    const { element, frame, axis } = track;
    const opening = openingOf(frame);
    const start = element.getBoundingClientRect()[axis.start];
    const matrix = new DOMMatrix(getComputedStyle(element).transform);
    const onlySlides = matrix.a === 1 && matrix.d === 1 && Math.abs(matrix[axis.drift]) < 1;
    const inView = opening.bottom > opening.top && opening.right > opening.left && probe.shows(element);
    if (onlySlides && inView && opening[axis.start] - start <= track.shown + 1) {
      track.shown = Math.max(track.shown, opening[axis.end] - start);
    }
    const moved = Math.abs(start - track.start) > 0.5;
    track.start = start;
    return moved;
  }

  /**
   * @param {Element} frame
   * @param {string} axis
   */
  const letScroll = (frame, axis) => probe.impose(frame, [`overflow-${axis}: auto`, "scrollbar-width: none"]);

  /**
   * Reports whether the track could be released.
   * @param {Track} track
   */
  function release({ element, frame, axis, shown }) {
    if (!frame) return false;
    const reached = element.getBoundingClientRect()[axis.start] + shown;
    const edge = frame.getBoundingClientRect()[axis.end];
    if (hasText(frame, (box, text) => box[axis.end] > 1 + (element.contains(text) ? reached : edge))) return false;
    probe.impose(element, ["transform: translate(0)", "transition: none"]);
    letScroll(frame, axis.name);
    return true;
  }

  /**
   * Turns the wheel over a box, and reports whether it took the wheel and yet kept text back.
   * @param {Element} box
   */
  function resistsWheel(box) {
    if (tried.has(box) || getComputedStyle(box).overflowY !== "hidden") return false;
    const { bottom } = box.getBoundingClientRect();
    if (box.scrollTop > 0 || box.clientHeight === 0 || !hasText(box, (text) => text.top >= bottom)) return false;
    tried.add(box);
    const turn = { deltaY: box.clientHeight / 2, cancelable: true };
    let taken = false;
    let shown = 0;
    for (let turns = 0; turns < MAX_WHEEL_TURNS; turns++) {
      taken = !box.dispatchEvent(new WheelEvent("wheel", turn)) || taken || box.scrollTop > 0;
      if (box.scrollTop <= shown || box.scrollTop > shown + box.clientHeight) break;
      shown = box.scrollTop;
    }
    box.scrollTo({ top: 0, behavior: "instant" });
    if (shown + box.clientHeight < box.scrollHeight - 1) return taken;
    letScroll(box, "y");
    return false;
  }

  return {
    /** Finds the tracks, and plans a way through the page and back. */
    plan() {
      tracks = [...probe.slid].flatMap(asTrack);
      probe.slid.clear();
      stops = [];
      if (tracks.length === 0) return;
      const end = (document.scrollingElement ?? document.documentElement).scrollHeight - innerHeight;
      const stride = 0.6 * innerHeight;
      const between = Array.from({ length: Math.min(end / stride, MAX_STOPS) }, (_, i) => ({ top: (i + 1) * stride, waits: 0 }));
      const restAt = (/** @type {number} */ top) => ({ top, waits: MAX_WAITS });
      stops = [{ top: end, waits: 0 }, restAt(0), ...between, restAt(end), restAt(0)];
    },

    /** Looks at the tracks, and reports whether there is a further stop to wait at. */
    next() {
      const moving = tracks.filter(lookAt).length > 0;
      if (!moving || stops[0].waits-- === 0) stops.shift();
      if (stops.length > 0) probe.scrollWindow(stops[0].top);
      return stops.length > 0;
    },

    /** Releases what it can, and reports whether any text stays cut off. */
    finish() {
      const stuck = tracks.splice(0).filter((track) => !release(track));
      return stuck.length + probe.wheeledBoxes().filter(resistsWheel).length > 0;
    },
  };
};
