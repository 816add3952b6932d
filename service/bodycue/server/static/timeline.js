// Actions over time, a lane for each person. A span is { lane, colour, start, end, label }; with no label it is
// the time for which a person was in view.

import { freshContext, minutes, spoken } from "./dom.js";

const AXIS = 18;
const TICKS_S = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const FONT = 'Inter, "Segoe UI", system-ui, sans-serif';

/** With `live`, the axis counts back from `to`, which is now. */
export function drawTimeline(canvas, { spans, from, to, live }) {
  const { context, width, height } = freshContext(canvas);
  const toX = (time) => ((Math.min(time, to) - from) / (to - from)) * width;
  drawAxis(context, width, height, to - from, live);

  const shown = spans.filter((span) => span.end > from);
  const lanes = shown.reduce((most, span) => Math.max(most, span.lane + 1), 1);
  const pitch = Math.min(44, (height - AXIS) / lanes);
  const thickness = pitch - Math.min(6, pitch / 5);
  const top = (height - AXIS - lanes * pitch) / 2;
  context.font = `650 ${Math.min(13, thickness - 1)}px ${FONT}`;
  context.textAlign = "left";
  for (const span of [...shown.filter((span) => !span.label), ...shown.filter((span) => span.label)]) {
    const [left, y] = [Math.max(0, toX(span.start)), top + span.lane * pitch];
    const length = Math.max(3, toX(span.end) - left - 1);
    context.fillStyle = span.label ? span.colour : `${span.colour}1c`;
    context.beginPath();
    context.roundRect(left, y, length, thickness, 5);
    context.fill();
    if (!span.label || length < 24) continue;
    context.save();
    context.clip();
    context.fillStyle = "#081018";
    context.fillText(shorten(context, spoken(span.label), length - 10), left + 5, y + thickness / 2 + 1);
    context.restore();
  }
}

function shorten(context, text, room) {
  if (context.measureText(text).width <= room) return text;
  while (text.length > 1 && context.measureText(`${text}…`).width > room) text = text.slice(0, -1);
  return `${text}…`;
}

function drawAxis(context, width, height, duration, live) {
  const step = TICKS_S.find((seconds) => (seconds / duration) * width > 64) ?? duration / 4;
  context.font = `11px ${FONT}`;
  context.textBaseline = "middle";
  context.textAlign = live ? "right" : "left";
  for (let time = 0; time < duration; time += step) {
    const along = Math.round((time / duration) * (width - 1));
    const x = live ? width - 1 - along : along;
    context.fillStyle = "#232d3d";
    context.fillRect(x, 0, 1, height);
    if (width - along < 44) continue;
    context.fillStyle = "#93a0b4";
    const text = live ? (time ? `−${time} s` : "now") : minutes(time, step < 1 ? 1 : 0);
    context.fillText(text, x + (live ? -5 : 5), height - 6);
  }
}
