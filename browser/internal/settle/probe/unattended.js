// Makes a page fit to be read unattended.
/** @param {Probe} probe */ (probe) => {
  const { wrap } = probe;

  // The tab may be minimised, but the page is to act as it does for a person.
  const isHidden = Object.getOwnPropertyDescriptor(Document.prototype, "hidden")?.get;
  probe.isPainted = () => !isHidden?.call(document);
  for (const [name, value] of Object.entries({ hidden: false, visibilityState: "visible" })) {
    const webkitName = `webkit${name[0].toUpperCase()}${name.slice(1)}`;
    Object.defineProperties(Document.prototype, { [name]: { get: () => value }, [webkitName]: { get: () => value } });
  }
  wrap(Document.prototype, "hasFocus", () => true);
  addEventListener("visibilitychange", (event) => event.stopImmediatePropagation(), true);

  // The end of a request is not reported until its body has been read.
  wrap(window, "fetch", (original, _, args) => {
    /** @type {Promise<Response>} */
    const reply = original.apply(window, args);
    reply.then((response) => response.clone().body?.pipeTo(new WritableStream())).catch(() => {});
    return reply;
  });

  // None of these changes what is seen. They stall a read, outlive it, or send
  // traffic that a browser started without Picket's flags would not proxy.
  for (const name of ["alert", "print"]) wrap(window, name, () => undefined);
  for (const name of ["log", "debug", "info", "warn", "error", "dir", "table", "trace"])
    wrap(console, name, () => undefined);
  for (const name of ["open", "prompt"]) wrap(window, name, () => null);
  wrap(window, "confirm", () => false);
  for (const name of ["webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) Reflect.deleteProperty(window, name);
  if (window.ServiceWorkerContainer) wrap(ServiceWorkerContainer.prototype, "register", () => new Promise(() => {}));

  // Pages use this without checking for it. With only relays allowed and none given, it sends nothing.
  wrap(RTCPeerConnection.prototype, "setConfiguration", () => undefined);
  window.RTCPeerConnection = RTCPeerConnection.prototype.constructor = new Proxy(RTCPeerConnection, {
    construct: (original, _, target) => Reflect.construct(original, [{ iceTransportPolicy: "relay" }], target),
  });

  wrap(WebSocket.prototype, "send", (original, self, args) => probe.readOnly || original.apply(self, args));
};
