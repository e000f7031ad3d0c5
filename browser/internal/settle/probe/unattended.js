// Takes away what would stall a read, outlive it, or send traffic that a browser
// started without Picket's flags would not proxy. None of it changes what is seen.
/** @param {Probe} probe */ (probe) => {
  const { wrap, wrapConstructor } = probe;

  // The end of a request is not reported until its body has been read.
  wrap(window, "fetch", (original) => {
    /** @type {Promise<Response>} */
    const reply = original();
    reply.then((response) => response.clone().body?.pipeTo(new WritableStream())).catch(() => {});
    return reply;
  });

  // The protocol describes whatever is logged, which takes time and runs the page's getters.
  for (const name of Object.keys(console)) {
    if (name !== "createTask" && name !== "context" && typeof Reflect.get(console, name) === "function") wrap(console, name, () => undefined);
  }
  wrap(window, "print", () => undefined);
  for (const [name, answer] of Object.entries({ alert: undefined, confirm: false, prompt: null, open: null })) {
    wrap(window, name, (original) => (probe.attended ? original() : answer));
  }

  // These fail as they would for a person whose network does not let them through.
  if (window.ServiceWorkerContainer) wrap(ServiceWorkerContainer.prototype, "register", () => new Promise(() => {}));
  wrapConstructor("WebTransport", (original) => original(["https://127.0.0.1:1"])); // a port that browsers refuse
  wrapConstructor("SharedWorker", () => {
    const worker = Object.assign(new EventTarget(), { port: new MessageChannel().port1, onerror: null });
    worker.addEventListener("error", (event) => /** @type {EventListener | null} */ (worker.onerror)?.(event));
    setTimeout(() => worker.dispatchEvent(new Event("error")));
    return Object.setPrototypeOf(worker, SharedWorker.prototype);
  });

  // With only relays allowed and none given, it sends nothing.
  wrap(RTCPeerConnection.prototype, "setConfiguration", () => undefined);
  wrapConstructor("RTCPeerConnection", (original) => original([{ iceTransportPolicy: "relay" }]));
  Reflect.set(window, "webkitRTCPeerConnection", RTCPeerConnection);
};
