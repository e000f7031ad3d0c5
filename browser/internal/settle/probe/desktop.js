// Gives scripts the answers of a desktop browser whose window is in front, so that
// a page has no plain sign by which to show text to Picket alone.
/** @param {Probe} probe */ (probe) => {
  /**
   * @param {object} owner
   * @param {Record<string, unknown>} answers
   */
  function answer(owner, answers) {
    for (const [name, value] of Object.entries(answers)) probe.wrapAccessor(owner, name, "get", (original) => (original(), value));
  }

  // The tab may be minimised.
  const isHidden = Object.getOwnPropertyDescriptor(Document.prototype, "hidden")?.get;
  probe.isPainted = () => !isHidden?.call(document);
  answer(Document.prototype, { hidden: false, webkitHidden: false, visibilityState: "visible", webkitVisibilityState: "visible" });
  probe.wrap(Document.prototype, "hasFocus", () => true);
  addEventListener("visibilitychange", (event) => event.stopImmediatePropagation(), true);

  // A browser that Picket did not start lacks the flag for this.
  if (navigator.webdriver) answer(Navigator.prototype, { webdriver: false });

  // The window fills the screen, less a task bar, and has a tool bar.
  const [width, height] = [1280, 960];
  answer(Screen.prototype, { width, height, availWidth: width, availHeight: height - 40 });
  answer(window, { outerWidth: width, outerHeight: height - 40 });
  if (window.isSecureContext && window.Notification) answer(Notification, { permission: "default" });

  // The headless shell lacks these two.
  if (!("chrome" in window)) {
    const chrome = { loadTimes: Object.bind(null), csi: Object.bind(null), app: { isInstalled: false } };
    Object.assign(window, { chrome });
  }
  if (navigator.plugins.length > 0) return;
  /**
   * @param {{prototype: object}} kind
   * @param {Record<string, unknown>} fields
   */
  const make = (kind, fields) => Object.create(kind.prototype, Object.getOwnPropertyDescriptors(fields));
  /**
   * @param {{prototype: object}} kind
   * @param {string} key
   * @param {Record<string, string>[]} items
   */
  const listOf = (kind, key, items) =>
    make(kind, {
      ...items,
      ...Object.fromEntries(items.map((item) => [item[key], item])),
      length: items.length,
      item: (/** @type {number} */ index) => items[index] ?? null,
      namedItem: (/** @type {string} */ name) => items.find((item) => item[key] === name) ?? null,
      refresh() {},
    });
  // The HTML standard fixes both lists.
  const description = "Portable Document Format";
  const viewers = ["PDF Viewer", "Chrome PDF Viewer", "Chromium PDF Viewer", "Microsoft Edge PDF Viewer", "WebKit built-in PDF"];
  const plugins = viewers.map((name) => make(Plugin, { name, description, filename: "internal-pdf-viewer", length: 0 }));
  const types = ["application/pdf", "text/pdf"].map((type) => make(MimeType, { type, description, suffixes: "pdf", enabledPlugin: plugins[0] }));
  answer(Navigator.prototype, {
    plugins: listOf(PluginArray, "name", plugins),
    mimeTypes: listOf(MimeTypeArray, "type", types),
    pdfViewerEnabled: true,
  });
};
