// Gives the tools a way through the document and its shadow trees.
/** @param {Probe} probe */ (probe) => {
  /** @type {CSSStyleSheet | undefined} */
  let imposed;
  /** @type {ProbeTree} */
  const tree = {
    roots: [document],
    findRoots() {
      const known = new Set(probe.roots);
      for (const root of probe.roots) {
        for (const { shadowRoot } of root.querySelectorAll("*")) {
          if (shadowRoot && !known.has(shadowRoot)) probe.roots.push(shadowRoot);
        }
      }
    },
    all: (selector) => probe.roots.flatMap((root) => [...root.querySelectorAll(selector)]),
    parentOf: (node) => node.parentElement ?? /** @type {ShadowRoot | null} */ (node.parentNode)?.host ?? null,
    shows: (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
    endsWithin(animation, ms) {
      const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
      return animation.playState === "running" && animation.playbackRate > 0 && left / animation.playbackRate <= ms;
    },
    impose(element, declarations) {
      imposed ??= new CSSStyleSheet();
      const mark = `data-${Math.random().toString(36).slice(2)}`; // no rule of the page's can select on it
      imposed.insertRule(`[${mark}] { ${declarations.map((declaration) => `${declaration} !important`).join("; ")} }`);
      element.setAttribute(mark, "");
      const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
      if (!root.adoptedStyleSheets.includes(imposed)) root.adoptedStyleSheets.push(imposed);
      return /** @type {CSSStyleRule} */ (imposed.cssRules[0]).style;
    },
    scrollTo(scroller, to) {
      scroller.scrollTo({ ...to, behavior: "instant" });
      // Telling the listeners at once saves waiting for a frame to be drawn.
      const isRoot = scroller === (document.scrollingElement ?? document.documentElement);
      (isRoot ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isRoot }));
    },
    turnWheel(box, deltaX, deltaY) {
      const { left, top, width, height } = box.getBoundingClientRect();
      const [clientX, clientY] = [left + width / 2, top + height / 2];
      const isUnder = (/** @type {Element} */ element) => {
        const edges = element.getBoundingClientRect();
        return edges.left <= clientX && clientX < edges.right && edges.top <= clientY && clientY < edges.bottom && probe.shows(element);
      };
      let target = box;
      for (let inner; (inner = [...target.children].findLast(isUnder)); ) target = inner;
      // Older code reads the legacy fields, in which a notch is 120.
      const turn = { deltaX, deltaY, wheelDeltaX: -2 * deltaX, wheelDeltaY: -2 * deltaY, clientX, clientY };
      target.dispatchEvent(new WheelEvent("wheel", { ...turn, bubbles: true, cancelable: true, composed: true }));
    },
    grids: "[role=grid], [role=treegrid], [role=table]",
    consentTopic:
      /cookie|consent|gdpr|dsgvo|rgpd|privacy|(personal|your) data|tracking|trackers|our (\d+ )?partners|datenschutz|einwillig|privatsphäre|traceurs|vie privée|données personnelles|privacidad|toestemming|ciasteczk|eväste|kakor|informasjonskaps|çerez|куки|クッキー|쿠키/i,
  };
  Object.assign(probe, tree);
  probe.wrap(Element.prototype, "attachShadow", (original) => {
    const root = original();
    probe.roots.push(root);
    return root;
  });
};
