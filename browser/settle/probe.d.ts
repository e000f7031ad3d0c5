/** What probe.js offers to the scripts that run beside a page's own. */
interface Probe {
  /** Runs the next timers at once, if they are due within so many ms. */
  advance(horizon: number): Promise<{ ran: boolean; skipped: number }>;
  /** Resolves after the tasks that are already queued. */
  nextTask(): Promise<void>;
  /** Resolves once the page has been drawn and its observers have been told. */
  nextFrame(): Promise<void>;
  isPainted(): boolean;
  hasTimers(): boolean;
  dropTimers(): void;

  /** The document and each shadow root that a script made, closed ones too. */
  roots: (Document | ShadowRoot)[];
  /** Adds the open roots that the HTML itself declares. */
  findRoots(): void;
  observers: Map<IntersectionObserver, Set<Element>>;
  /** Whatever has a listener for scrolling. */
  scrollers: Set<EventTarget>;
  /** Whatever has a listener for clicks. */
  clickable: Set<EventTarget>;
  /** The workers that have not yet sent a message. */
  silentWorkers: Set<Worker>;
  watchesSizes: boolean;
  watchesAnimations: boolean;
  /** While true, the page's sockets send nothing. */
  readOnly: boolean;

  /** querySelectorAll through every root. */
  all(selector: string): Element[];
  /** The parent element, or the host of a shadow root. */
  parentOf(node: Node): Element | null;
  /** Whether an element has a box and is neither transparent nor invisible. */
  shows(element: Element): boolean;

  /** Words of which a consent dialog has at least one. */
  consentTopic: RegExp;
  /** The other scripts, each made when it is first called. */
  tools: Record<string, unknown>;
}
