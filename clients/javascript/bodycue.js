// The bodycue client for browsers, WebXR and Node. bodycue.d.ts documents every name.

export const DEFAULT_URL = "http://127.0.0.1:8470";

const SILENCE_MS = 12_000; // Two heartbeats missed, and some slack.
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const PROBE_MS = 3000;
// A page may be allowed sockets and not requests, so a socket is tried this often whatever the probes say.
// Firefox forgets a failed one after a minute.
const BLIND_RETRY_MS = 90_000;

// What `start` opens and exactly one `end` closes; both name it in the field `key`. The open ones are in
// `subscription[name]`, and `ending` gives the fields of an end that has to be inferred. After a gap they are ended in
// this order, so people come last. Other events need no entry.
const PAIRS = [
  { name: "actions", start: "action.start", end: "action.end", key: "id", ending: timedEnding },
  { name: "poses", start: "pose.start", end: "pose.end", key: "id", ending: timedEnding },
  { name: "grabs", start: "hand.grab", end: "hand.release", key: "id", ending: () => ({ reason: "gap" }) },
  {
    name: "people",
    start: "person.enter",
    end: "person.leave",
    key: "person",
    ending: (start, time) => ({ duration: time - start.time, low_s: 0, medium_s: 0, high_s: 0 }),
  },
];

// The type of each sample, by the name that `include` asks for.
export const SAMPLES = Object.freeze({
  scores: "scores",
  frames: "frame",
  people: "person.update",
  pointers: "pointer",
  progress: "progress",
});

export class BodycueError extends Error {
  name = "BodycueError";

  constructor(message, { status = 0, cause } = {}) {
    super(message, { cause });
    this.status = status;
  }
}

export function toWebXR({ x, y, z }) {
  return { x: -x, y, z: -z };
}

export function tokenIn(url) {
  const { searchParams, hash } = new URL(url);
  // In a fragment, a plus sign is a plus sign.
  return searchParams.get("token") || new URLSearchParams(hash.slice(1).replaceAll("+", "%2B")).get("token") || "";
}

export class Client {
  #token;
  #options;

  constructor(url = DEFAULT_URL, options = {}) {
    const address = parseAddress(String(url));
    this.url = address.origin + `${address.pathname}/`.split("/v1/")[0].replace(/\/+$/, "");
    this.#token = options.token || tokenIn(address);
    this.#options = options;
    if (/[^ -~]/.test(this.#token)) {
      throw new BodycueError("the token has characters that a token cannot have: copy it again", { status: 401 });
    }
  }

  subscribe({ sensors, labels, include } = {}) {
    const { WebSocket = globalThis.WebSocket, silenceMs = SILENCE_MS } = this.#options;
    const filters = { sensor: sensors, label: labels, include };
    // Browsers cannot put a header on a WebSocket, nor read the status that refused one.
    const open = (resume) => {
      const address = this.#address("/v1/events", { ...filters, ...resume, token: this.#token });
      return new WebSocket(address.replace(/^http/, "ws"));
    };
    const probe = () => this.#json("GET", "/v1/events", { ...filters, signal: AbortSignal.timeout(PROBE_MS) });
    return new Subscription({ url: this.url, open, probe, silenceMs });
  }

  async recognize(recording, options) {
    return (await this.#recognize(recording, options)).json();
  }

  async recognizeCsv(recording, options) {
    return (await this.#recognize(recording, { name: recording.name, ...options, format: "csv" })).blob();
  }

  async convert(recording, options) {
    return (await this.#request("POST", "/v1/convert", ...upload(recording, options))).blob();
  }

  async follow(recording, options) {
    return (await this.#request("POST", "/v1/follow", ...upload(recording, options))).blob();
  }

  compare(spans, actions, options) {
    return this.#json("POST", "/v1/compare", options, { body: JSON.stringify({ spans, actions }) });
  }

  readManifest(manifest) {
    return this.#json("POST", "/v1/manifest/read", {}, { body: manifest });
  }

  async writeManifest(rows) {
    return (await this.#request("POST", "/v1/manifest/write", {}, { body: JSON.stringify({ rows }) })).blob();
  }

  async describe(recording, options) {
    return (await this.#json("POST", "/v1/describe", ...upload(recording, options))).table;
  }

  formats() {
    return this.#json("GET", "/v1/formats");
  }

  async teach(label, recording, { pose, ...options } = {}) {
    return this.#json("POST", `${taughtPath(pose, label)}/examples`, ...upload(recording, options));
  }

  async checkLabel(label, { pose, ...options } = {}) {
    await this.#request("GET", `${taughtPath(pose, label)}/check`, options);
  }

  markWrong(id, options) {
    return this.#json("POST", `/v1/events/${encodeURIComponent(id)}/wrong`, options);
  }

  async setStrictness(label, strictness, { pose, ...options } = {}) {
    return this.#json("PATCH", taughtPath(pose, label), options, { body: JSON.stringify({ strictness }) });
  }

  async sensors(options) {
    return (await this.#json("GET", "/v1/sensors", options)).sensors;
  }

  setFocus(sensor, person) {
    const body = JSON.stringify({ person });
    return this.#json("PUT", `/v1/sensors/${encodeURIComponent(sensor)}/focus`, {}, { body });
  }

  settings(sensor) {
    return this.#json("GET", `/v1/sensors/${encodeURIComponent(sensor)}/settings`);
  }

  configure(sensor, settings) {
    return this.#json("PUT", `/v1/sensors/${encodeURIComponent(sensor)}/settings`, {}, { body: JSON.stringify(settings) });
  }

  async sets() {
    return (await this.#json("GET", "/v1/sets")).sets;
  }

  async actions(options) {
    return (await this.#json("GET", "/v1/actions", options)).actions;
  }

  async poses(options) {
    return (await this.#json("GET", "/v1/poses", options)).poses;
  }

  async example(label, id, { pose, ...options } = {}) {
    return (await this.#request("GET", taughtPath(pose, label, id), options)).blob();
  }

  async forget(label, id, { pose, ...options } = {}) {
    await this.#request("DELETE", taughtPath(pose, label, id), options);
  }

  async restore(label, id, { pose, ...options } = {}) {
    return this.#json("POST", `${taughtPath(pose, label)}/restore`, { ...options, example: id });
  }

  #recognize(recording, { strictness = {}, ...options } = {}) {
    const tried = Object.entries(strictness).map((pair) => pair.join(":"));
    return this.#request("POST", "/v1/recognize", ...upload(recording, { ...options, strictness: tried }));
  }

  #address(path, query = {}) {
    const given = Object.entries(query).filter(([, value]) => String(value ?? "") !== "");
    return this.url + path + (given.length ? `?${new URLSearchParams(given)}` : "");
  }

  async #json(...request) {
    return (await this.#request(...request)).json();
  }

  async #request(method, path, { signal, ...query } = {}, init) {
    const headers = this.#token ? { Authorization: `Bearer ${this.#token}` } : {};
    const response = await fetch(this.#address(path, query), { method, headers, signal, ...init }).catch((cause) => {
      throw new BodycueError(`no connection to ${this.url} (${cause.cause?.message || cause.message})`, { cause });
    });
    if (response.ok) return response;
    const { status } = response;
    const problem = await response.json().catch(() => null);
    let detail = `${this.url} answered with HTTP ${status}: check that it is a bodycue service`;
    if (typeof problem?.detail === "string") detail = problem.detail;
    if (status === 401) detail = `${this.url} refused the token, or needs one: give the token that the service shows`;
    throw new BodycueError(detail, { status });
  }
}

/** A request's query and body. A table's description goes in a form, as it can be longer than an address may be. */
function upload(recording, { table, ...query } = {}) {
  if (!table) return [query, { body: recording }];
  const body = new FormData();
  body.append("table", table);
  body.append("file", new Blob([recording]), recording.name ?? "");
  return [query, { body }];
}

/** Keeps one socket open, and hands each event to the listeners. */
class Subscription {
  #link;
  #state = new SubscriptionState();
  #listeners = new Map();
  #socket = null;
  #timer;
  #openedAt = 0;
  #retryMs = FIRST_RETRY_MS;
  #reported = false;
  #closed = false;
  connected = false;

  constructor(link) {
    this.#link = link;
    Object.assign(this, this.#state.open);
    this.#after(0, () => this.#connect());
  }

  on(type, listener) {
    if (!this.#listeners.has(type)) this.#listeners.set(type, new Set());
    this.#listeners.get(type).add(listener);
    return this;
  }

  off(type, listener) {
    this.#listeners.get(type)?.delete(listener);
    return this;
  }

  close() {
    this.#closed = true;
    this.#hangUp();
  }

  #after(ms, step) {
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(step, ms);
  }

  #connect() {
    this.#openedAt = Date.now();
    let socket;
    try {
      socket = this.#socket = this.#link.open(this.#state.resumeQuery());
    } catch (cause) {
      // The browser's own message would quote the address, and with it the token.
      const advice = "a page served over https needs an https service";
      return this.#giveUp(new BodycueError(`cannot open a WebSocket to ${this.#link.url} (${cause.name}): ${advice}`));
    }
    socket.onmessage = ({ data }) => socket === this.#socket && this.#receive(data);
    socket.onclose = socket.onerror = () => socket === this.#socket && this.#lost("closed");
    this.#expectMore();
  }

  #expectMore() {
    this.#after(this.#link.silenceMs, () => this.#lost("no answer"));
  }

  #receive(data) {
    this.#expectMore();
    const message = decode(data);
    if (!message) return;
    this.connected = true;
    this.#reported = false;
    this.#retryMs = FIRST_RETRY_MS;
    for (const event of this.#state.accept(message)) this.#emit(event);
  }

  #hangUp() {
    const socket = this.#socket;
    this.#socket = null;
    this.connected = false;
    clearTimeout(this.#timer);
    socket?.close();
  }

  async #lost(reason) {
    const refused = !this.connected;
    this.#hangUp();
    for (const sample of this.#state.endRuns()) this.#emit(sample);
    if (refused) await this.#probe(reason);
    else this.#retry(() => this.#connect(), `no connection to ${this.#link.url} (${reason})`);
  }

  /**
   * Ask by HTTP until the service answers. A socket cannot say why it was refused, and after each one that fails
   * Firefox holds back the next for longer, up to a minute. `reason` is why a socket has just failed, if one has.
   */
  async #probe(reason) {
    const error = await this.#link.probe().then(
      () => null,
      (error) => error,
    );
    if (this.#closed) return;
    if (error && isFinal(error)) return this.#giveUp(error);
    if (error && Date.now() - this.#openedAt < BLIND_RETRY_MS) return this.#retry(() => this.#probe(), error.message);
    if (reason) this.#retry(() => this.#connect(), `no connection to ${this.#link.url} (${reason})`);
    else this.#connect();
  }

  #retry(step, detail) {
    if (!this.#reported) {
      this.#reported = true;
      this.#emit({ type: "disconnected", detail });
    }
    this.#after(this.#retryMs * (0.5 + Math.random() / 2), step);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  #giveUp(error) {
    this.close();
    const listeners = this.#listeners.get("error");
    if (!listeners?.size) throw error;
    for (const listener of [...listeners]) listener(error);
  }

  #emit(event) {
    if (this.#closed || event.type === "error") return;
    for (const listener of [event.type, "*"].flatMap((type) => [...(this.#listeners.get(type) ?? [])])) {
      try {
        listener(event);
      } catch (error) {
        // Reported as uncaught, without costing the other listeners their events.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}

/** Turns the messages of many connections into one stream: each event once, and one end for each start. */
class SubscriptionState {
  open = Object.fromEntries(PAIRS.map(({ name }) => [name, new Map()]));
  #run = "";
  #after = 0;
  #hello;
  #latest = new Map();
  #running = new Map();

  resumeQuery() {
    return this.#run ? { run: this.#run, after: this.#after } : {};
  }

  accept(message) {
    switch (message.type) {
      case "hello":
        // A resumed client keeps its place until `gap` comes: the link may fail between the two.
        this.#hello = message;
        if (!this.#run) [this.#run, this.#after] = [message.run, message.seq];
        return [message];
      case "heartbeat":
        this.#after = Math.max(this.#after, message.after ?? 0);
        return [];
      case "gap":
        [this.#run, this.#after] = [this.#hello.run, message.after ?? this.#hello.seq];
        return [message, ...this.#endAllBut(new Set(message.ongoing))];
    }
    if ("seq" in message && !message.snapshot) {
      if (message.seq <= this.#after) return [];
      this.#after = message.seq;
      this.#latest.set(message.sensor, message);
    }
    if ("active" in message) {
      const key = `${message.type} ${message.person} ${message.side}`;
      if (message.active) this.#running.set(key, message);
      else this.#running.delete(key);
    }
    return this.#matchUp(message);
  }

  /** The last samples of the pointers and progress that are active. After a failed link the real ones never come. */
  endRuns() {
    const ends = [...this.#running.values()].map((sample) => ({ ...sample, active: false, inferred: true }));
    this.#running.clear();
    return ends;
  }

  /** Drop a start that is open already, and make up the start of an end that has none. */
  #matchUp(message) {
    const pair = PAIRS.find(({ start, end }) => message.type === start || message.type === end);
    if (!pair) return [message];
    const starts = this.open[pair.name];
    const key = message[pair.key];
    if (message.type === pair.end) {
      // An unknown start was in a snapshot that a failing link cut short.
      return starts.delete(key) ? [message] : [{ ...message, type: pair.start, seq: 0, snapshot: true }, message];
    }
    if (starts.has(key)) return [];
    starts.set(key, message);
    return [message];
  }

  /** The ends are dated at the last thing heard from their sensor. */
  #endAllBut(ongoing) {
    const ends = [];
    for (const pair of PAIRS) {
      for (const [key, { snapshot, replayed, ...start }] of this.open[pair.name]) {
        if (ongoing.has(key)) continue;
        this.open[pair.name].delete(key);
        const latest = this.#latest.get(start.sensor);
        const { time, unix_ms } = latest?.time > start.time ? latest : start;
        ends.push({ ...start, ...pair.ending(start, time), type: pair.end, seq: 0, time, unix_ms, inferred: true });
      }
    }
    this.#latest.clear();
    return ends;
  }
}

function timedEnding(start, time) {
  return { end: time, reason: "gap" };
}

function decode(data) {
  try {
    const message = JSON.parse(data);
    return typeof message.type === "string" ? message : null;
  } catch {
    return null;
  }
}

/** Whether trying again cannot help. Only Node says that a certificate was the cause. */
function isFinal({ status, cause }) {
  const untrusted = /CERT|UNABLE_TO_VERIFY/.test(cause?.cause?.code ?? "");
  return untrusted || (status >= 400 && status < 500 && status !== 408 && status !== 429);
}

function parseAddress(url) {
  try {
    const bare = !url.includes("://");
    const address = new URL(bare ? `http://${url}` : url.replace(/^ws/i, "http"));
    if (bare && !/^[^/?#]*:\d+([/?#]|$)/.test(url)) address.port = new URL(DEFAULT_URL).port;
    if (/^https?:$/.test(address.protocol)) return address;
  } catch {
    // Reported below.
  }
  throw new BodycueError(`"${url.split(/[?#]/)[0]}" is not a service's address: expected one like ${DEFAULT_URL}`);
}

function taughtPath(pose, label, id) {
  // Servers decode a path before they route it, so quoting alone would not keep these within their segment.
  for (const part of id === undefined ? [label] : [label, id]) {
    if (/^\.*$|\//.test(part)) throw new BodycueError(`"${part}" cannot name an action, a pose or an example`);
  }
  const example = id === undefined ? "" : `/examples/${encodeURIComponent(id)}`;
  return `/v1/${pose ? "poses" : "actions"}/${encodeURIComponent(label)}${example}`;
}
