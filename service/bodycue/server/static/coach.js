// The teaching form, and the screen that leads a person through a lesson from across the room.

import { $, clamp, element, sentence, spoken } from "./dom.js";
import { Lesson, TAKES } from "./lesson.js";
import { allowSound, playCue } from "./sound.js";

export class Coach {
  #app;
  #stop = null;

  constructor(app) {
    this.#app = app;
    $("coach-stop").onclick = () => this.stop();
    $("teach-form").onsubmit = (event) => {
      event.preventDefault();
      const label = $("teach-name")
        .value.trim()
        .toLowerCase()
        .replace(/[\s-]+/g, "_");
      const objection = this.#objection(label);
      $("teach-problem").textContent = objection;
      if (!objection && !this.active) this.#teach(label);
    };
  }

  get active() {
    return this.#stop !== null;
  }

  stop() {
    this.#stop?.abort();
  }

  say(phase, title, detail) {
    $("coach").dataset.phase = phase;
    $("coach-title").textContent = title;
    $("coach-detail").textContent = detail;
    playCue(phase);
  }

  progress(share) {
    $("coach-progress").value = clamp(share, 0, 1);
  }

  saved(takes) {
    const dot = (_, index) => element("li", { className: index < takes ? "done" : "" });
    $("coach-takes").replaceChildren(...Array.from({ length: TAKES }, dot));
  }

  /** What the service would say too, but only after the walk and the first take. */
  #objection(label) {
    const { live, taught } = this.#app;
    if (!/^[a-z][a-z0-9_]{0,39}$/.test(label)) return "Begin with a letter, and use only a to z, digits and spaces.";
    if (label === "none" || (live.labels.includes(label) && !taught.labels.includes(label))) {
      return `The model already knows ${label}. Choose another name.`;
    }
    if (!live.connected || live.sensor?.status !== "live" || live.sensor.mirrored)
      return "Teaching by doing needs a live sensor of this service.";
    return "";
  }

  async #teach(label) {
    allowSound();
    const { live, player, taught } = this.#app;
    player.close();
    live.hold = true;
    $("coach-label").textContent = spoken(label);
    this.saved(0);
    this.#show(new AbortController());
    $("coach-stop").focus();
    const { signal } = this.#stop;
    try {
      $("teach-problem").textContent = await new Lesson(this.#app, label, this, signal).run();
      $("teach-name").value = "";
    } catch (error) {
      if (!signal.aborted) $("teach-problem").textContent = `Teaching stopped. ${sentence(error.message)}`;
    }
    live.hold = false;
    this.#show(null);
    $("teach-name").focus();
    taught.refresh();
  }

  #show(stop) {
    this.#stop = stop;
    $("coach").hidden = !stop;
    document.body.classList.toggle("teaching", Boolean(stop));
    this.#app.redraw();
  }
}
