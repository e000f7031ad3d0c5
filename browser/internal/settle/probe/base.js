// The probe runs in every document and worker before the page's own scripts, and among
// them. It lets Picket see what the page is waiting for. A page can deceive it, so it only
// decides when to measure and never what is seen. The other files here add to it.
() => {
  const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;
  const NativeProxy = Proxy;
  // With no prototypes, nothing that a page adds to Object.prototype is handed these objects.
  /** @type {ProbeBase} */
  const probe = {
    __proto__: null,
    wrap(owner, name, replacement) {
      /** @type {ProxyHandler<Function> & {__proto__: null}} */
      const handler = {
        __proto__: null,
        apply: (original, self, args) => replacement((list = args) => apply(original, self, list), self, args),
      };
      owner[name] = new NativeProxy(owner[name], handler);
    },
    wrapAccessor(owner, name, kind, replacement) {
      const descriptor = getOwnPropertyDescriptor(owner, name);
      if (!descriptor?.[kind]) return;
      probe.wrap(descriptor, kind, replacement);
      defineProperty(owner, name, descriptor);
    },
    wrapConstructor(name, replacement) {
      const scope = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (globalThis));
      if (!scope[name]) return;
      /** @type {ProxyHandler<Function> & {__proto__: null}} */
      const handler = {
        __proto__: null,
        construct: (original, args, target) => replacement((list = args) => construct(original, list, target), args),
      };
      scope[name] = scope[name].prototype.constructor = new NativeProxy(scope[name], handler);
    },
    tools: Object.create(null),
  };
  // A wrapped function prints as native code, but without its name.
  probe.wrap(Function.prototype, "toString", (original, self) => {
    const source = original();
    const lostName = source === "function () { [native code] }" && !self.name.startsWith("bound ");
    return lostName ? `function ${self.name}() { [native code] }` : source;
  });
  return probe;
};
