// The link to the service: which sensors it has, and the events of the one that is shown.

import { Room } from "./room.js";

const POLL_MS = 1000;

export class Live {
  room = new Room();
  sensors = [];
  labels = [];
  /** null until the first attempt to connect has ended. */
  connected = null;
  /** Why the service refuses this page, if it does. */
  refusal = null;
  /** While true, another sensor is not shown just because this one is lost. */
  hold = false;
  #name = "";
  #chosen;
  #client;
  #subscription;
  #timer;
  #listeners = new Set();

  /** `chosen` names a sensor to stay with; otherwise one that is live is shown. */
  constructor(chosen = "") {
    this.#chosen = chosen;
  }

  get name() {
    return this.#name;
  }

  get sensor() {
    return this.sensors.find((sensor) => sensor.name === this.#name);
  }

  /**
   * Hear each event, with the person that it is about, and our own: "sensors" when their list is fresh, "switch"
   * when another is shown, and "refused". Gives a function that stops this.
   */
  listen(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  start(client) {
    this.#client = client;
    this.refusal = null;
    this.#subscription?.close();
    this.#subscription = null;
    this.#poll();
  }

  choose(name) {
    this.#chosen = name;
    this.#show(name);
  }

  #show(name) {
    this.#subscription?.close();
    this.#name = name;
    this.room = new Room();
    this.#subscription = this.#client
      .subscribe(name ? { sensors: [name], include: ["frames", "scores"] } : {})
      .on("*", (event) => this.#accept(event))
      .on("error", (error) => {
        this.refusal = error;
        this.connected = false;
        this.#tell({ type: "refused" });
      });
    this.#tell({ type: "switch" });
  }

  #accept(event) {
    if (event.type === "hello" || event.type === "disconnected") this.connected = event.type === "hello";
    if (event.labels) this.labels = event.labels;
    if (event.type === "sensor.status" && this.sensor?.name === event.sensor) {
      Object.assign(this.sensor, { status: event.status, detail: event.detail });
    }
    if (event.sensor && !this.#name) return;
    const before = this.room.people.get(event.person);
    this.room.accept(event);
    this.#tell(event, before ?? this.room.people.get(event.person));
  }

  async #poll() {
    // The subscription reports outages and refusals.
    const sensors = this.refusal ? null : await this.#client.sensors().catch(() => null);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#poll(), POLL_MS);
    this.sensors = sensors ?? this.sensors;
    const known = [this.sensor, ...this.sensors].filter(Boolean);
    const best = (known.find((sensor) => sensor.status === "live" && !sensor.mirrored) ?? known[0])?.name ?? this.#name;
    const wanted = this.#chosen || (this.hold ? this.#name : best);
    if (!this.#subscription || wanted !== this.#name) this.#show(wanted);
    this.#tell({ type: "sensors" });
  }

  #tell(event, person) {
    for (const listener of this.#listeners) listener(event, person);
  }
}
