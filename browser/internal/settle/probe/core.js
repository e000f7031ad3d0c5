// The probe runs in every document before the page's own scripts, and among them.
// It lets Picket see what the page is waiting for. A page can deceive it, so it only
// decides when to measure and never what is seen. The other files here add to it.
() => {
  /** @type {CSSStyleSheet | undefined} */
  let imposed;
  /** @type {ProbeCore} */
  const probe = {
    wrap(owner, name, apply) {
      owner[name] = new Proxy(owner[name], { apply });
    },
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
    impose(element, declarations) {
      imposed ??= new CSSStyleSheet();
      const mark = `data-${Math.random().toString(36).slice(2)}`; // no rule of the page's can select on it
      imposed.insertRule(`[${mark}] { ${declarations.map((declaration) => `${declaration} !important`).join("; ")} }`);
      element.setAttribute(mark, "");
      const tree = /** @type {Document | ShadowRoot} */ (element.getRootNode());
      if (!tree.adoptedStyleSheets.includes(imposed)) tree.adoptedStyleSheets.push(imposed);
    },
    consentTopic:
      /cookie|consent|gdpr|dsgvo|rgpd|privacy|(personal|your) data|tracking|trackers|our (\d+ )?partners|datenschutz|einwillig|privatsphäre|traceurs|vie privée|données personnelles|privacidad|toestemming|ciasteczk|eväste|kakor|informasjonskaps|çerez|куки|クッキー|쿠키/i,
    tools: {},
  };
  probe.wrap(Element.prototype, "attachShadow", (original, self, args) => {
    const root = original.apply(self, args);
    probe.roots.push(root);
    return root;
  });
  Object.defineProperty(window, "__picket", { value: probe });
};
