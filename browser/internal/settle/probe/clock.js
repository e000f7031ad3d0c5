// Moves every clock that a script can read forward by the time that has been skipped.
/** @param {Probe} probe */ (probe) => {
  const { wrap, wrapAccessor } = probe;
  const realNow = performance.now.bind(performance);
  const realDate = Date.now;
  const RealDate = Date;
  probe.skipped = 0;
  probe.now = () => realNow() + probe.skipped;
  probe.skipTo = (skipped) => {
    if (skipped > probe.skipped) probe.skipped = Math.ceil(skipped);
  };
  const date = () => realDate() + probe.skipped;
  /** @param {Original} original */
  const shifted = (original) => {
    const time = original();
    return typeof time === "number" ? time + probe.skipped : time;
  };

  wrap(Date, "now", date);
  wrap(globalThis, "Date", () => String(new RealDate(date())));
  probe.wrapConstructor("Date", (original, args) => original(args.length > 0 ? args : [date()]));
  wrap(Performance.prototype, "now", shifted);
  wrap(Performance.prototype, "mark", (original, _, [name, options]) => original([name, { startTime: probe.now(), ...options }]));
  probe.wrapConstructor("File", (original, [parts, name, options]) => original([parts, name, { lastModified: date(), ...options }]));

  /** @type {WeakMap<Event, number>} */
  const stamps = new WeakMap();
  wrapAccessor(Event.prototype, "timeStamp", "get", (original, event) => {
    if (!stamps.has(event)) stamps.set(event, shifted(original));
    return stamps.get(event);
  });

  /** @type {(original: Original, self: unknown, args: unknown[]) => unknown} */
  const formatNow = (original, _, [time]) => original([time === undefined ? date() : time]);
  wrap(Intl.DateTimeFormat.prototype, "formatToParts", formatNow);
  wrapAccessor(Intl.DateTimeFormat.prototype, "format", "get", (original) => {
    const bound = { format: original() };
    wrap(bound, "format", formatNow);
    return bound.format;
  });
  const temporal = Reflect.get(globalThis, "Temporal");
  for (const name of temporal ? ["instant", "zonedDateTimeISO", "plainDateTimeISO", "plainTimeISO"] : []) {
    wrap(temporal.Now, name, (original) => original().add({ milliseconds: probe.skipped }));
  }

  if (!globalThis.AnimationTimeline) return; // a worker
  // Where the server gave no date, this is the present.
  wrapAccessor(Document.prototype, "lastModified", "get", (original) => {
    const stated = original();
    if (Math.abs(RealDate.parse(stated) - realDate()) > 1100) return stated;
    const local = new RealDate(date() - new RealDate(date()).getTimezoneOffset() * 60_000);
    return local.toISOString().replace(/(\d+)-(\d+)-(\d+)T([\d:]+).*/, "$2/$3/$1 $4");
  });
  wrapAccessor(AnimationTimeline.prototype, "currentTime", "get", shifted);
  wrapAccessor(Animation.prototype, "startTime", "get", shifted);
  wrapAccessor(Animation.prototype, "startTime", "set", (original, _, [time]) => original([typeof time === "number" ? time - probe.skipped : time]));
};
