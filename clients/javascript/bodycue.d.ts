// Times are seconds, lengths metres, and axes those of the Kinect v2: x to the sensor's left, y up, z away from it.

export const DEFAULT_URL: string;

export interface Position { x: number; y: number; z: number }
export interface Score { label: string; score: number }

/** To WebXR's and three.js's axes, for an anchor at the sensor that looks the way it looks. */
export function toWebXR(position: Position): Position;

/** The `?token=` or `#token=` of a URL, or "". */
export function tokenIn(url: string | URL): string;

interface Sequenced {
  /** 0 on an event that this client made. */
  seq: number;
  unix_ms: number;
  /** It began before we joined. */
  snapshot?: boolean;
  /** It happened while a link was down. */
  replayed?: boolean;
  /** This client made this end up, because the real one was lost in a gap. */
  inferred?: boolean;
}
interface FromSensor { sensor: string; time: number }
interface AboutPerson extends Sequenced, FromSensor { person: string }
interface AboutAction extends AboutPerson {
  id: string;
  label: string;
  confidence: number;
  start: number;
  position: Position;
  focused: boolean;
}

export interface PersonEnter extends AboutPerson { type: "person.enter"; body: string; position: Position }
export interface PersonLeave extends AboutPerson {
  type: "person.leave";
  body: string;
  position: Position;
  duration: number;
  low_s: number;
  medium_s: number;
  high_s: number;
}
export interface ActionStart extends AboutAction { type: "action.start" }
export type EndReason = "finished" | "replaced" | "person_left" | "sensor_lost" | "shutdown" | "gap";
/** An inferred end has no `side`. A taught action has an `extent`: 1 for as far as its examples went. */
export interface ActionEnd extends AboutAction { type: "action.end"; end: number; reason: EndReason; side?: Side; extent?: number }
/** `reason` is such as "too_small" or "unfinished", and `extent` is 1 for as far as the action's examples went. */
interface Attempt { label: string; start: number; end: number; extent: number; reason: string }
/** A taught action that was clearly tried and did not count. */
export interface ActionAttempt extends AboutPerson, Attempt { type: "action.attempt"; focused: boolean }

/** The performer's own. */
export type Side = "left" | "right" | "both";
export interface PoseStart extends AboutAction { type: "pose.start"; side: Side }
export interface PoseEnd extends AboutAction { type: "pose.end"; side: Side; end: number; reason: EndReason }

/** `x` and `y` run from 0 to 1, as on a screen that the person faces: from their left, and from the top. */
interface HandPlace { side: "left" | "right"; x: number; y: number }
interface AboutHand extends AboutPerson, HandPlace { id: string; focused: boolean }
export type ReleaseReason = "opened" | "lowered" | "lost" | EndReason;
export interface HandGrab extends AboutHand { type: "hand.grab" }
/** The end of the grab `id`. */
export interface HandRelease extends AboutHand { type: "hand.release"; reason: ReleaseReason }
/** A click, which has no end. */
export interface HandPress extends AboutHand { type: "hand.press" }

/** `person` is "" for nobody. */
export interface Focus extends AboutPerson {
  type: "focus";
  reason: "nearest" | "acted" | "returned" | "claimed" | "assigned" | "left" | "left_zone" | "motionless" | "timeout";
}
export interface Engagement extends AboutPerson {
  type: "engagement";
  level: "low" | "medium" | "high";
  score: number;
  reason: string;
}
export type Status = "live" | "waiting" | "lost";
/** The frames of a `synthetic` sensor show no real person. */
interface Health { status: Status; detail: string; kind: string; synthetic: boolean }
export interface SensorStatus extends Sequenced, FromSensor, Health { type: "sensor.status" }
export interface Labels extends Sequenced { type: "labels"; labels: string[]; poses: string[] }
/** The examples or a strictness of this set have changed, or a sensor has been given it. */
export interface Teaching extends Sequenced { type: "teaching"; set: string }
/** First on every connection. */
export interface Hello {
  type: "hello";
  protocol: number;
  run: string;
  seq: number;
  labels: string[];
  poses: string[];
  sensors: string[];
}
/** Events were lost. `missed` is -1 if their number is unknown. */
export interface Gap { type: "gap"; reason: "restart" | "overflow" | "peer"; missed: number }
/** Made by this client, once for each outage. It keeps trying, and a `hello` says that it is back. */
export interface Disconnected { type: "disconnected"; detail: string }
export interface Scores extends FromSensor { type: "scores"; person: string; scores: Score[] }
/** `joints` is x, y, z for each of the Kinect's 25 joints. Those that `lost` numbers are put on their parents. */
export interface Frame extends FromSensor {
  type: "frame";
  /** `hands` is the left and the right one's state, if the tracker gives it: 2 for open, and 3 for closed. */
  bodies: { person: string; joints: number[]; lost?: number[]; hands?: [number, number] }[];
  floor?: number[];
}
export interface PersonUpdate extends FromSensor {
  type: "person.update";
  person: string;
  position: Position;
  facing: Position;
}
/** The last of a run has `active` false. If the link fails first, this client makes that one up, as `inferred`. */
interface RunningSample extends FromSensor { person: string; active: boolean; focused: boolean; inferred?: boolean }
/** A raised hand. `press` rises to 1 as the arm extends. */
export interface Pointer extends RunningSample, HandPlace { type: "pointer"; press: number; closed: boolean }
/** A counted action that seems under way: 0 as it starts, and 1 when it is announced. */
export interface Progress extends RunningSample { type: "progress"; label: string; progress: number; confidence: number }

/** By the name that `include` asks for. */
export interface Samples { scores: Scores; frames: Frame; people: PersonUpdate; pointers: Pointer; progress: Progress }
export const SAMPLES: { readonly [Name in keyof Samples]: Samples[Name]["type"] };

export type BodycueEvent =
  | PersonEnter | PersonLeave | ActionStart | ActionEnd | ActionAttempt | PoseStart | PoseEnd
  | HandGrab | HandRelease | HandPress | Focus | Engagement | SensorStatus | Labels | Teaching
  | Hello | Gap | Disconnected | Samples[keyof Samples];

/** What each listener is given. "*" also gets types that a newer service adds. */
export type EventMap = { [E in BodycueEvent as E["type"]]: E } & { "*": BodycueEvent; error: BodycueError };

/**
 * Reconnects and resumes by itself. When trying again cannot help, as with a wrong token, it closes and calls the
 * "error" listeners; with none, the error is uncaught.
 */
export interface Subscription {
  readonly connected: boolean;
  /** Who is in view, by `person`. */
  readonly people: ReadonlyMap<string, PersonEnter>;
  /** What is under way, by `id`. */
  readonly actions: ReadonlyMap<string, ActionStart>;
  readonly poses: ReadonlyMap<string, PoseStart>;
  readonly grabs: ReadonlyMap<string, HandGrab>;
  on<T extends keyof EventMap>(type: T, listener: (event: EventMap[T]) => void): this;
  off<T extends keyof EventMap>(type: T, listener: (event: EventMap[T]) => void): this;
  close(): void;
}

export class BodycueError extends Error {
  /** The HTTP status: 401 for a missing or wrong token, 0 if there was no reply. */
  readonly status: number;
}

export interface ClientOptions {
  token?: string;
  /** A link that is silent for this long is replaced. 12000 by default; the service speaks every 5000. */
  silenceMs?: number;
  /** Used in place of the global WebSocket: the class of the `ws` package, for example. */
  WebSocket?: new (url: string) => unknown;
}

export interface Filters {
  sensors?: readonly string[];
  /** Filters only the messages that have a label. A name may begin with `pose:` or `action:`. */
  labels?: readonly string[];
  include?: readonly (keyof Samples)[];
}

/** The content of a recording file. */
export type Recording = Blob | ArrayBuffer | ArrayBufferView | string;

/** `signal` gives a request up. */
export interface Abortable { signal?: AbortSignal }

/** For recordings that do not say these themselves. `table` is the text of a table's description. */
export interface ReadOptions extends Abortable { fps?: number; layout?: string; units?: string; table?: string }

/** What `layout`, its `axes` and `units` may be, a description's `time_unit`, and how recordings' names end. */
export interface Formats { layouts: { name: string; joints: string[] }[]; units: string[]; time_units: string[]; axes: string[]; suffixes: string[] }

/** What a user says happens in a recording. Without `person`, anyone may perform it. */
export interface Span { label: string; start: number; end: number; person?: string }
/** A verdict on each span and action, in their order. */
export interface Comparison {
  spans: ("hit" | "miss" | "ignored" | "none")[];
  actions: ("hit" | "false" | "ignored")[];
  labels: { label: string; hits: number; misses: number; false: number }[];
}
export interface ManifestRow { file: string; label: string; subject?: string; start?: number; end?: number; body?: string; count?: number; line?: number }

export interface Recognition {
  model: string;
  frames: number;
  duration: number;
  people: number;
  /** The tracker's id of person "1", "2" and so on. */
  bodies: string[];
  detected: { format: string; fps: number; assumed: string[]; table: string | null; [key: string]: unknown };
  /** The main action of the whole recording. */
  label: string;
  confidence: number;
  scores: Score[];
  actions: { person: string; label: string; confidence: number; start: number; end: number; time: number; side: Side; extent?: number }[];
  counts: { person: string; label: string; count: number }[];
  poses: { person: string; label: string; side: Side; confidence: number; start: number; end: number; time: number }[];
  grabs: (HandPlace & { person: string; start: number; end: number; end_x: number; end_y: number; reason: ReleaseReason })[];
  presses: (HandPlace & { person: string; time: number })[];
  attempts: (Attempt & { person: string; time: number })[];
}

/** A separate set of examples; by default the service's. */
export interface InSet { set?: string }
/** With `pose`, the label is a pose's, not an action's. */
export interface OfLabel extends InSet { pose?: boolean }
export interface RecognizeOptions extends ReadOptions, InSet {
  model?: string;
  /** Report only these actions. */
  labels?: readonly string[];
  /** Try these, by label, without storing them. */
  strictness?: Record<string, number>;
}
export interface TeachOptions extends ReadOptions, OfLabel {
  body?: string;
  /** Take a part, in seconds from the first frame. */
  start?: number;
  end?: number;
  /** Cut a set of so many into examples. */
  repetitions?: number;
  /** With the label "none": the one label that this is not. */
  against?: string;
  /** Teaching again with the same key stores nothing twice. */
  key?: string;
}
/** `id` names the new example, or the first of the `cuts`, and `examples` is how many the label now has. */
export interface Lesson {
  label: string;
  id: string;
  examples: number;
  warnings: string[];
  cuts: { id: string; name: string; start: number; end: number }[];
  /** The performer. */
  body: string;
  /** The ids of the earlier examples that a new one is unlike. */
  unlike: string[];
  /** The other labels with which it may be confused. */
  like: string[];
}
/** `name` is a short form of `id`. A counter-example may be `against` one label. `unused` says why it is unused. */
export interface Example { id: string; name: string; duration: number; frames: number; against?: string; unused?: string }
export interface TaughtAction { label: string; examples: Example[]; strictness: number; built_in: boolean }
/** The set of examples that a sensor uses, and the actions that it announces: null for all. */
export interface SensorSettings { set: string; labels: string[] | null }
export interface Sensor extends Health {
  name: string;
  fps: number;
  /** It belongs to another service, which has its frames and scores. */
  mirrored: boolean;
  /** Whether its tracker tells open hands from closed ones. Without that there are no grabs. */
  hand_states: boolean;
  /** Why a live sensor's actions are being lost, such as wrong units. */
  faults: string[];
  /** A person, or "". */
  focus: string;
  /** `label` is "none" for someone who is doing nothing. */
  people: { person: string; position: Position; label: string; confidence: number; focused: boolean; poses: string[] }[];
}

export class Client {
  /** `url` is HOST, HOST:PORT, or an http, https, ws or wss URL, which may carry the token. */
  constructor(url?: string | URL, options?: ClientOptions);
  readonly url: string;
  subscribe(filters?: Filters): Subscription;
  recognize(recording: Recording, options?: RecognizeOptions): Promise<Recognition>;
  /** The table that `bodycue recognize --csv` prints. `name` is for its column `file`. */
  recognizeCsv(recording: Recording, options?: RecognizeOptions & { name?: string }): Promise<Blob>;
  /** Any readable recording as .jsonl. */
  convert(recording: Recording, options?: ReadOptions & { max_fps?: number }): Promise<Blob>;
  /** The same, on the clock of `recognize` and with each body's `person`. */
  follow(recording: Recording, options?: ReadOptions & { max_fps?: number }): Promise<Blob>;
  /** Hits, misses and false events, as `bodycue evaluate` counts them. */
  compare(spans: readonly Span[], actions: Recognition["actions"], options?: InSet & Abortable): Promise<Comparison>;
  /** `problems` names the lines that cannot be used. */
  readManifest(manifest: Blob | string): Promise<{ rows: ManifestRow[]; problems: string[] }>;
  writeManifest(rows: readonly ManifestRow[]): Promise<Blob>;
  /** A first description of a table, to correct and give as `table`. */
  describe(recording: Recording, options?: ReadOptions): Promise<string>;
  formats(): Promise<Formats>;
  /** Add one performance as an example: that of `body`, or else of whoever moves in place. */
  teach(label: string, recording: Recording, options?: TeachOptions): Promise<Lesson>;
  /** Rejects, with the reason, if this label cannot be taught, or has no room for `count` examples. */
  checkLabel(label: string, options?: OfLabel & { count?: number }): Promise<void>;
  /** Make a counter-example of an action that was announced in the last 30 s. */
  markWrong(id: string, options?: InSet): Promise<Lesson>;
  /** From 0 to 1, for a label that is built in or taught. The default is 0.5. */
  setStrictness(label: string, strictness: number, options?: OfLabel): Promise<TaughtAction>;
  sensors(options?: Abortable): Promise<Sensor[]>;
  /** Give a sensor's focus to a person in view, or with "" to nobody. */
  setFocus(sensor: string, person: string): Promise<Sensor>;
  settings(sensor: string): Promise<SensorSettings>;
  /** What is left out stays as it is, and null goes back to the service's own. */
  configure(sensor: string, settings: { labels?: readonly string[] | null; set?: string | null }): Promise<SensorSettings>;
  sets(): Promise<string[]>;
  /** Counter-examples are those of the label "none". */
  actions(options?: InSet): Promise<TaughtAction[]>;
  poses(options?: InSet): Promise<TaughtAction[]>;
  /** A taught example as .jsonl. */
  example(label: string, id: string, options?: OfLabel): Promise<Blob>;
  /** Delete one example, or without `id` the whole taught action. */
  forget(label: string, id?: string, options?: OfLabel): Promise<void>;
  /** Undo `forget`, within ten minutes. */
  restore(label: string, id?: string, options?: OfLabel): Promise<TaughtAction>;
}

export {};
