// Scales for the charts, which are laid out in percent and so fit any width.

import { h } from './dom.js';

const second = 1000, minute = 60 * second, hour = 60 * minute, day = 24 * hour;
const steps = [second, 5 * second, 15 * second, minute, 5 * minute, 15 * minute, 30 * minute, hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 28 * day, 91 * day];

/** Maps times from start to end onto 0 to 100. */
export function timeScale(start, end) {
  const span = Math.max(end - start, 5 * second);
  return Object.assign(time => (100 * (Math.max(time, start) - start)) / span, { start, span });
}

/** Vertical rules at round local times, each with its label. */
export function timeTicks(scale) {
  const step = steps.find(size => scale.span / size <= 6) ?? 364 * day;
  const zone = new Date(scale.start).getTimezoneOffset() * minute;
  const ticks = [];
  for (let time = Math.ceil((scale.start - zone) / step) * step + zone; scale(time) < 97; time += step) {
    ticks.push(h('span.tick', { style: { left: `${scale(time)}%` } }, h('span', tickLabel(new Date(time), step))));
  }
  return h('div.ticks', { 'aria-hidden': 'true' }, ticks);
}

function tickLabel(date, step) {
  if (step >= day || date.getHours() + date.getMinutes() + date.getSeconds() === 0) {
    return date.toLocaleDateString(undefined, { month: 'short', day: 'numeric', year: step > 28 * day ? 'numeric' : undefined });
  }
  return date.toLocaleTimeString(undefined, { hour: '2-digit', minute: '2-digit', second: step < minute ? '2-digit' : undefined, hourCycle: 'h23' });
}

/** Round counts from zero up to at least most. */
export function countTicks(most) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  const step = [1, 2, 5, 10].map(n => n * magnitude).find(size => most / size <= 5);
  return Array.from({ length: Math.ceil(Math.max(most, 1) / step) + 1 }, (_, i) => i * step);
}

export const legend = (...entries) => h('p.legend', entries.map(([state, label]) => h('span', h('span.swatch', { class: state }), label)));
