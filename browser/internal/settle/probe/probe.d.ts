/** Calls what was wrapped, with the caller's arguments unless others are given. */
type Original = (args?: unknown[]) => any;
type Replacement = (original: Original, self: any, args: any[]) => any;

/** What base.js offers to the scripts that run beside a page's own. */
interface ProbeBase {
  __proto__: null;
  /** Replaces a method with one that still looks native to the page. */
  wrap(owner: any, name: string, replacement: Replacement): void;
  wrapAccessor(owner: object, name: string, kind: "get" | "set", replacement: Replacement): void;
  wrapConstructor(name: string, replacement: (original: Original, args: any[]) => object): void;
  /** The tools, each made when it is first called. */
  tools: Record<string, unknown>;
}

/** What tree.js adds. */
interface ProbeTree {
  /** The document and each shadow root that a script made, closed ones too. */
  roots: (Document | ShadowRoot)[];
  /** Adds the open roots that the HTML itself declares. */
  findRoots(): void;
  /** querySelectorAll through every root. */
  all(selector: string): Element[];
  /** The parent element, or the host of a shadow root. */
  parentOf(node: Node): Element | null;
  /** Whether an element has a box and is neither transparent nor invisible. */
  shows(element: Element): boolean;
  /** Whether an animation is running, and at its rate will end in so much time. */
  endsWithin(animation: Animation, ms: number): boolean;
  /** Gives an element styles that outrank the page's own, and returns them. */
  impose(element: Element, declarations: string[]): CSSStyleDeclaration;
  /** Scrolls a box or the window, and tells its listeners. */
  scrollTo(scroller: Element, to: ScrollToOptions): void;
  /** Turns the wheel over the middle of a box. */
  turnWheel(box: Element, deltaX: number, deltaY: number): void;
  /** Matches the tables that are made of other elements. */
  grids: string;
  /** Words of which a consent dialog has at least one. */
  consentTopic: RegExp;
}

/** Text that was put into an element, and whether it has gone again. */
type Addition = { node: Node; parent: Element; text: string; lost: boolean };

/** The whole probe. A worker's has only the base and the clock. */
interface Probe extends ProbeBase, ProbeTree {
  /** Like all, in no order, for a selector that depends only on an element's own attributes and children. */
  matching(selector: string): Element[];

  /** How many ms the page's clock is ahead of the real one. */
  skipped: number;
  skipTo(skipped: number): void;
  /** The page's performance.now(). */
  now(): number;

  /** Runs the timers that are about to be due, if that is within so many ms, and reports whether there were any. */
  advance(horizon: number): Promise<boolean>;
  /** From now on, time is skipped only for timers that are set later, and not by an older timer. */
  beginStep(): void;
  /** In how many ms the next such timer of each kind is due. */
  timersDue(): { nextTimer?: number; nextSlowTimer?: number; nextWritingTimer?: number };
  /** Resolves after the tasks that are already queued. */
  nextTask(): Promise<void>;
  /** Resolves once the page has been drawn and its observers have been told. */
  nextFrame(): Promise<void>;
  /** Resolves after about as long, in a tab that is not painted. */
  nextMoment(): Promise<void>;
  dropTimers(): void;
  /** Whether a callback's own code changes text. */
  writesText(callback: unknown): boolean;

  observers: Map<IntersectionObserver, Set<Element>>;
  /** How often the page has asked an observer of sizes or intersections to watch something. */
  observations: number;
  /** Whether the code that observes an element observes at most one other, as with the link at the end of a list. */
  isSingledOut(element: Element): boolean;
  /** Whether an element is a link or a heading that shows already, and so is observed only to learn where the reader is. */
  marksPlace(element: Element): boolean;
  /** Whether intersections are observed of anything else. */
  observesContent(): boolean;
  /** Whatever has a listener for scrolling. */
  scrollers: Set<EventTarget>;
  /** The elements that listen to the wheel. */
  wheeled: Set<Element>;
  /** Those of them that cut off their contents. */
  wheeledBoxes(): Element[];
  /** The outermost of them that clip and hold text, which they may redraw as it turns. */
  wheelTakers(): Element[];
  /** Whatever has a listener for clicks. */
  clickable: Set<EventTarget>;
  /** For each worker: whether it owes an answer, whether it owes one to the latest step, and what was added to listen for one. */
  workers: Map<Worker, { owes: boolean; asked: boolean; listeners: unknown[] }>;
  /** How many answers workers have given to steps. */
  workerAnswers: number;
  /** Whether the page listens to the scrolling of every box at once. */
  capturesScrolling?: boolean;
  watchesSizes?: boolean;
  watchesAnimations?: boolean;

  /** From scroll.js: the elements that were given a transform while it scrolled. */
  slid: Set<Element>;
  /** From scroll.js: what moving these boxes added to the page. */
  recycled?: { additions: Addition[]; scrolled: Element[]; turned: Element[] };
  /** From scroll.js, which later scrolls back. */
  scrollWindow(top: number): void;

  isPainted(): boolean;
  /** While true, the page's sockets send nothing. */
  restrained?: boolean;
  /** While true, the page may open dialogs and windows. */
  attended?: boolean;
}
