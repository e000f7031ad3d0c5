// The console's page. All that it shows may be a stranger's text, so it only ever makes text nodes.

/** @typedef {{id: string, caller: string, summary: string, lasting: string[], answer: string, hasPicture: boolean, expires: string}} Question */
/** @typedef {{id: string, caller: string, origin: string, signIn: string, opened: string}} Session */
/** @typedef {{time: string, caller: string, tool: string, decision: string, rule?: string, subject?: string, path?: string, reason?: string}} Entry */
/** @typedef {{id: string, source: string, reason: string, text: string, time: string}} Passage */
/** @typedef {{id: string, what: string}} Release */
/**
 * @typedef {{home: string, stopped: boolean, problem: string, questions: Question[], answers: Question[],
 *   sessions: Session[], lastRecord: number, withheld: Passage[], releases: Release[]}} State
 */

const pollInterval = 1000;
const statusLifetime = 6000;
// An agent chooses when a question appears, and so could slide "Allow" under a click that was meant for something else.
const steadyTime = 700;

// The token leaves the address bar, where it could be copied or seen in a screenshot.
if (location.hash.length > 1) {
  sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", "/");
}
addEventListener("hashchange", () => location.reload());

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} path
 * @param {string} [method]
 */
async function call(path, method = "GET") {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const response = await fetch(`/api/${path}`, { method, headers }).catch(() => {
    throw new Error("The console is not running. Start it again with: picket console");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Writes only what differs, since a screen reader says an alert again at each write.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

let statusTimer = 0;

/** @param {string} text what has just happened. It goes again, or it would seem to be about the next question. */
function showStatus(text) {
  byId("status").textContent = text;
  clearTimeout(statusTimer);
  statusTimer = window.setTimeout(setText, statusLifetime, "status", "");
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} path
 * @param {string} done what to say when it has worked
 */
async function act(path, done) {
  showStatus(await call(path, "POST").then(() => done, messageOf));
  await refresh();
}

/** When a row with buttons last came or went. */
let movedAt = 0;

/**
 * @param {string} label
 * @param {string} path
 * @param {string} done
 */
function button(label, path, done) {
  const made = element("button", "", label);
  made.addEventListener("click", (event) => {
    const byPointer = event.detail > 0;
    if (byPointer && event.timeStamp < movedAt + steadyTime) {
      showStatus("The page has just changed. Check it, and click again.");
      return;
    }
    // The button goes, and a second key press must not land on the next question's.
    made.closest("section")?.querySelector("h2")?.focus({ preventScroll: true });
    void act(path, done);
  });
  return made;
}

/** @param {string} time */
const clock = (time) => new Date(time).toLocaleTimeString();

/** @param {Question} question */
function questionCard(question) {
  const [first, ...lines] = question.summary.split("\n");
  const [, tool, rule, why = first] = /^(\S*) needs approval: (\S+): (.*)/.exec(first) ?? [];
  const argumentsAt = Math.max(lines.findIndex((line) => line.startsWith("{")), 0);
  const card = element("li", "",
    element("h3", "", `Waiting: ${why}`),
    ...lines.slice(0, argumentsAt).map((origin) => element("p", "", origin)));
  if (question.hasPicture) {
    const picture = Object.assign(new Image(), { alt: "The control that the agent used" });
    card.append(picture);
    call(`questions/${question.id}/picture`).then((response) => response.blob()).then((png) => {
      picture.src = URL.createObjectURL(png);
      picture.onload = () => {
        movedAt = performance.now();
        URL.revokeObjectURL(picture.src);
      };
    }, () => picture.remove());
  }
  const path = `questions/${question.id}/`;
  const buttons = [button("Decline", `${path}decline`, "Declined."), button("Allow once", `${path}once`, "Allowed once. The agent can repeat its call.")];
  card.append(element("pre", "", lines.slice(argumentsAt).join("\n")));
  if (question.lasting.length > 0) {
    card.append(element("p", "quiet", "More than once allows ", element("code", "", question.lasting.join(", "))));
    buttons.push(
      button("Allow for this conversation", `${path}conversation`, "Allowed for this conversation."),
      button("Always allow", `${path}always`, "Allowed until you take it back."));
  }
  card.append(
    element("div", "buttons", ...buttons),
    element("p", "quiet", [question.id, tool, rule, `caller ${question.caller}`, `waits until ${clock(question.expires)}`].filter(Boolean).join(" · ")));
  return card;
}

/** @param {Passage} passage */
const passageCard = (passage) => element("li", "",
  element("h3", "", passage.source),
  element("p", "quiet", `${clock(passage.time)} · ${passage.reason}`),
  element("pre", "", passage.text),
  button("Release this text", `withheld/${passage.id}/release`, "Released. The agent gets it at its next read."));

/** @param {Question | Release} answer */
const answerRow = (answer) => "what" in answer
  ? element("li", "", element("span", "", answer.what), button("Take back", `releases/${answer.id}/take-back`, "Taken back."))
  : element("li", "",
    element("code", "", answer.lasting.join(", ")),
    element("span", "quiet", answer.answer === "always" ? "always" : "for one conversation"),
    button("Take back", `answers/${answer.id}/take-back`, "Taken back."));

/** @param {Session} session */
const sessionRow = (session) => element("li", "",
  element("span", "", session.origin),
  element("span", "", session.signIn && `signed in as ${session.signIn}`),
  element("span", "quiet", `caller ${session.caller} · since ${clock(session.opened)}`));

/** @param {Entry} entry */
const entryRow = (entry) => element("li", "",
  element("span", "quiet", new Date(entry.time).toLocaleString()),
  element("strong", entry.decision, entry.decision),
  element("span", "", entry.tool),
  element("code", "", (entry.subject ?? "") + (entry.path ?? "")),
  element("span", "quiet", [entry.rule, entry.reason, entry.caller].filter(Boolean).join(" · ")));

/** @type {WeakMap<Element, string>} */
const shownValues = new WeakMap();

/**
 * Keeps the rows that have not changed, and with them the focus and their pictures.
 * @template T
 * @param {string} id
 * @param {T[]} values
 * @param {(value: T) => HTMLElement} rowOf
 */
function showList(id, values, rowOf) {
  const list = byId(id);
  const buttonsBefore = [...list.querySelectorAll("button")];
  const keys = values.map((value) => JSON.stringify(value));
  for (const row of [...list.children]) {
    if (!keys.includes(shownValues.get(row) ?? "")) row.remove();
  }
  values.forEach((value, i) => {
    if (list.children[i] && shownValues.get(list.children[i]) === keys[i]) return;
    const row = rowOf(value);
    shownValues.set(row, keys[i]);
    list.insertBefore(row, list.children[i] ?? null);
  });
  while (list.children.length > values.length) list.lastElementChild?.remove();
  const buttons = [...list.querySelectorAll("button")];
  if (buttons.length !== buttonsBefore.length || buttons.some((made, i) => made !== buttonsBefore[i])) movedAt = performance.now();
}

let shownRecord = -1;
/** The filter as it was last submitted. */
let trailQuery = "";

/** @param {State} state */
function show(state) {
  const waiting = state.questions.length;
  document.title = waiting > 0 ? `(${waiting}) Picket console` : "Picket console";
  document.body.classList.toggle("stopped", state.stopped);
  setText("home", state.home);
  setText("problem", [state.stopped && "Picket is stopped. Every call is refused.", state.problem].filter(Boolean).join("\n"));
  setText("switch", state.stopped ? "Resume" : "Stop everything");
  byId("switch").hidden = false;
  document.querySelector("main")?.removeAttribute("hidden");
  showList("questions", state.questions, questionCard);
  showList("withheld", state.withheld, passageCard);
  showList("answers", [...state.answers, ...state.releases], answerRow);
  showList("sessions", state.sessions, sessionRow);
  if (state.lastRecord !== shownRecord) {
    shownRecord = state.lastRecord;
    void showRecords("recent");
    // A filter may have to search the whole trail, so it runs only when it is submitted.
    if (!trailQuery) void showRecords("trail");
  }
}

/** @param {unknown} error */
function showProblem(error) {
  setText("problem", messageOf(error));
}

const refresh = () => call("state").then((response) => response.json()).then(show, showProblem);

/** @param {"recent" | "trail"} id */
async function showRecords(id) {
  const query = trailQuery;
  await call(`${id}?${query}`).then((response) => response.json()).then((entries) => {
    if (query === trailQuery || id === "recent") showList(id, entries, entryRow);
  }, (error) => showStatus(messageOf(error)));
}

byId("switch").addEventListener("click", (event) => {
  // The second half of a double click on "Stop everything" would land on "Resume".
  if (event.detail > 1) return;
  void (document.body.classList.contains("stopped") ? act("resume", "Resumed.") : act("stop", "Stopped."));
});
byId("filter").addEventListener("submit", (event) => {
  event.preventDefault();
  const filled = [...byId("filter").querySelectorAll("input")].filter((input) => input.value.trim());
  trailQuery = String(new URLSearchParams(filled.map((input) => [input.name, input.value.trim()])));
  void showRecords("trail");
});

async function poll() {
  await refresh();
  setTimeout(poll, pollInterval);
}

void poll();

export {};
