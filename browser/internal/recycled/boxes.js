// Finds the boxes that keep only the rows or columns in view, and moves through them.
/** @param {Probe} probe */ (probe) => {
  /** With fewer texts lost than this, a label may just have changed. */
  const FEW = 3;
  /** One move goes this share of what is drawn, so that two stops overlap. */
  const STRIDE = 0.8;
  /** But they need not overlap by more pixels than this. */
  const ENOUGH_OVERLAP = 300;
  /** How many pixels tall a list is made while it draws its rows. */
  const STRETCHED = 6000;
  /** How many frames a list gets to measure its rows in. */
  const MOST_FRAMES = 5;

  /**
   * @typedef {object} Box
   * @property {Element} scope the grid, or else what scrolls
   * @property {Element | null} holder the parent of the rows; null in a grid
   * @property {(Element | undefined)[]} scrollers for each axis; none where only the wheel moves it
   * @property {number[]} origin their offsets as they were found
   * @property {CSSStyleDeclaration} [stretch] the style that makes a list's own scroller taller
   * @property {number} [drawn] the height of the rows at the latest stop, which the next move may pass
   */
  /** @type {Box[]} */
  let boxes = [];

  const root = document.scrollingElement ?? document.documentElement;
  const OFFSET = /** @type {const} */ (["scrollLeft", "scrollTop"]);
  const EDGE = /** @type {const} */ (["left", "top"]);
  const OPENING = /** @type {const} */ (["clientWidth", "clientHeight"]);
  const TOTAL = /** @type {const} */ (["scrollWidth", "scrollHeight"]);

  /** @param {Element} element */
  function* lineOf(element) {
    for (let at = /** @type {Element | null} */ (element); at; at = probe.parentOf(at)) yield at;
  }

  /**
   * The innermost element that took most of the added text.
   * @param {Addition[]} additions
   */
  function holderOf(additions) {
    /** @type {Map<Element, number>} */
    const weights = new Map();
    for (const { parent, text } of additions) {
      const weight = /^\d+$/.test(text) ? 0.1 : text.length; // a line's number is not its text
      for (const element of lineOf(parent)) weights.set(element, (weights.get(element) ?? 0) + weight);
    }
    const whole = Math.max(...weights.values());
    const heavy = [...weights.keys()].filter((element) => 3 * (weights.get(element) ?? 0) > 2 * whole);
    return heavy.reduce((inner, element) => ([...lineOf(element)].includes(inner) ? element : inner));
  }

  /**
   * The heights of the rows that are drawn now.
   * @param {Pick<Box, "scope" | "holder">} box
   * @param {number} from leaves out those that end higher in the window
   */
  function rowHeights({ scope, holder }, from = -Infinity) {
    const rows = [...(holder?.children ?? scope.querySelectorAll("[role=row], tr"))].filter((row) => /\S/.test(row.textContent));
    const places = rows.map((row) => row.getBoundingClientRect()).filter(({ bottom }) => bottom > from);
    return [...new Map(places.map(({ top, height }) => [Math.round(top), height])).values()];
  }

  /** @param {number[]} numbers */
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

  /**
   * @param {Element} scope
   * @param {Addition[]} additions all inside it
   * @param {NonNullable<Probe["recycled"]>} moved
   * @returns {Box | undefined} nothing if it has no rows to walk
   */
  function describe(scope, additions, { scrolled, turned }) {
    const holder = scope.matches(`${probe.grids}, table`) ? null : holderOf(additions);
    const line = [...lineOf(holder ?? [...scope.querySelectorAll("[role=row], tr")].at(-1) ?? scope)];
    const candidates = [...line.filter((element) => scrolled.includes(element)), ...scrolled.filter((element) => !holder && scope.contains(element))];
    const wheeled = turned.some((box) => box === scope || scope.contains(box) || box.contains(scope));
    const scrollers = TOTAL.map((total, axis) => {
      const roomy = candidates.filter((element) => element[total] > element[OPENING[axis]] + 1);
      // The window counts only for a box that is larger than it.
      return roomy.find((element) => element !== root) ?? roomy.find(() => !wheeled && scope[total] > root[OPENING[axis]]);
    });
    const heights = rowHeights({ scope, holder });
    if (heights.length < FEW || (holder && sum(heights) < (scrollers[1] ?? scope).clientHeight / 2)) return undefined;
    const origin = scrollers.map((scroller, axis) => scroller?.[OFFSET[axis]] ?? 0);
    const own = holder && scrollers[1] !== root && scrollers[1];
    return { scope, holder, scrollers, origin, stretch: own ? probe.impose(own, ["transition: none"]) : undefined };
  }

  /**
   * Scrolls a list down. Most draw as many rows as fit, so it is stretched, but never
   * beyond its end, which would keep it from getting there.
   * @param {Box} box
   * @param {Element} scroller
   * @param {number} top
   */
  async function scrollDown({ stretch }, scroller, top) {
    const height = Math.min(STRETCHED, scroller.scrollHeight - top - ENOUGH_OVERLAP);
    if (height > scroller.clientHeight) stretch?.setProperty("min-height", `${height}px`, "important");
    probe.scrollTo(scroller, { top });
    if (!probe.watchesSizes) return;
    // Rows are in place only once the list has been told its own size, and then theirs.
    for (let frames = 0, told = probe.observations++; told < probe.observations && frames < MOST_FRAMES && probe.isPainted(); frames++) {
      told = probe.observations;
      await probe.nextFrame();
      await probe.nextTask();
    }
  }

  return {
    /**
     * Writes each box's number on its scope, and with "rows" on its holder.
     * @param {string} mark the attribute
     * @param {string} prefix tells this frame's boxes from another's
     */
    find(mark, prefix) {
      const moved = probe.recycled ?? { additions: [], scrolled: [], turned: [] };
      const isMover = (/** @type {Element} */ element) => element === root || moved.scrolled.includes(element) || moved.turned.includes(element);
      const scopeOf = (/** @type {Addition} */ { parent }) =>
        parent.closest(`${probe.grids}, table`) ?? [...lineOf(parent)].find(isMover) ?? root;
      let unreadable = false;
      boxes = [];
      for (const [scope, additions] of Map.groupBy(moved.additions.filter(({ parent }) => parent.isConnected), scopeOf)) {
        const lost = new Set(additions.filter((addition) => addition.lost).map(({ text }) => text));
        const box = lost.size >= (scope === root ? FEW : 1) ? describe(scope, additions, moved) : undefined;
        if (box) boxes.push(box);
        else unreadable ||= [...lost].filter((text) => /\p{L}{3}/u.test(text)).length >= FEW;
      }
      const found = boxes.map(({ scope, holder, scrollers }, number) => {
        scope.setAttribute(mark, `${prefix}${number}`);
        if (holder !== scope) holder?.setAttribute(mark, `${prefix}${number}rows`);
        return { name: `${prefix}${number}`, isGrid: !holder, byWheel: !scrollers.some(Boolean) };
      });
      return { boxes: found, unreadable };
    },

    /**
     * Moves one stride along an axis, or back to its start. Returns the offsets of the
     * box's contents in the document, where they are known, and whether anything moved.
     * @param {number} number
     * @param {0 | 1} axis
     * @param {boolean} onwards
     */
    async move(number, axis, onwards) {
      const { scope, scrollers, drawn = 0 } = boxes[number];
      const scroller = scrollers[axis];
      const before = scroller?.[OFFSET[axis]];
      const byWheel = !scrollers.some(Boolean);
      if (scroller && axis === 1) {
        await scrollDown(boxes[number], scroller, onwards ? Number(before) + Math.ceil(Math.max(STRIDE * drawn, drawn - ENOUGH_OVERLAP)) : 0);
      } else if (scroller) {
        probe.scrollTo(scroller, { left: onwards ? Number(before) + Math.ceil(STRIDE * scroller.clientWidth) : 0 });
      } else if (byWheel) {
        const delta = onwards ? STRIDE * scope[OPENING[axis]] : -1e6;
        probe.turnWheel(scope, axis === 0 ? delta : 0, axis === 1 ? delta : 0);
      }
      const offset = scrollers.map((each, along) => (each && each !== root ? each[OFFSET[along]] : 0));
      return { offset, moved: byWheel || scroller?.[OFFSET[axis]] !== before };
    },

    /**
     * Gives a box in a frozen page its own height again, in which its rows are judged. Returns how many screenfuls they are.
     * @param {number} number
     */
    stop(number) {
      const box = boxes[number];
      const stretched = parseFloat(box.stretch?.removeProperty("min-height") ?? "");
      const drawn = sum(rowHeights(box));
      // A list that follows its height may draw fewer rows above itself once it is stretched less.
      box.drawn = drawn >= stretched ? sum(rowHeights(box, box.scrollers[1]?.getBoundingClientRect().top)) : drawn;
      return drawn / innerHeight;
    },

    /**
     * Scrolls a box back to where it was found.
     * @param {number} number
     */
    restore(number) {
      const { scope, scrollers, origin, stretch } = boxes[number];
      stretch?.removeProperty("min-height");
      if (!scrollers.some(Boolean)) probe.turnWheel(scope, 0, -1e6);
      scrollers.forEach((scroller, axis) => scroller && probe.scrollTo(scroller, { [EDGE[axis]]: origin[axis] }));
    },
  };
};
