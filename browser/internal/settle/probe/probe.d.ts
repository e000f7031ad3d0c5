/** What core.js offers to the scripts that run beside a page's own. */
interface ProbeCore {
  /** Replaces a method with one that still looks native to the page. */
  wrap(owner: any, name: string, apply: (original: Function, self: any, args: any[]) => any): void;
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
  /** Gives an element styles that outrank the page's own. */
  impose(element: Element, declarations: string[]): void;
  /** Words of which a consent dialog has at least one. */
  consentTopic: RegExp;
  /** The tools, each made when it is first called. */
  tools: Record<string, unknown>;
}

/** The core with what clock.js, watchers.js and unattended.js add, in that order. */
interface Probe extends ProbeCore {
  /** Runs the next timers at once, if they are due within so many ms. */
  advance(horizon: number): Promise<{ ran: boolean; skipped: number }>;
  /** Resolves after the tasks that are already queued. */
  nextTask(): Promise<void>;
  /** Resolves once the page has been drawn and its observers have been told. */
  nextFrame(): Promise<void>;
  hasTimers(): boolean;
  dropTimers(): void;

  observers: Map<IntersectionObserver, Set<Element>>;
  /** Whatever has a listener for scrolling. */
  scrollers: Set<EventTarget>;
  /** The elements that listen to the wheel and cut off their contents. */
  wheeledBoxes(): Element[];
  /** Whatever has a listener for clicks. */
  clickable: Set<EventTarget>;
  /** The workers that have not yet sent a message. */
  silentWorkers: Set<Worker>;
  watchesSizes?: boolean;
  watchesAnimations?: boolean;

  /** From scroll.js: the elements that were given a transform while it scrolled. */
  slid: Set<Element>;
  /** From scroll.js, which later scrolls back. */
  scrollWindow(top: number): void;

  isPainted(): boolean;
  /** While true, the page's sockets send nothing. */
  readOnly?: boolean;
}
