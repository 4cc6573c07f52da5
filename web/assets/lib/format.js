/** @type {[string, number][]} */
const units = [['d', 86_400_000], ['h', 3_600_000], ['m', 60_000], ['s', 1000]];

export const number = n => n.toLocaleString();

export const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

/** Turns a name such as in_progress into words. */
export const words = name => name.replaceAll('_', ' ');

/** A length of time in its largest unit, such as 3h. */
export function duration(ms) {
  const [unit, size] = units.find(([, size]) => ms >= size) ?? units.at(-1);
  return `${Math.floor(Math.max(ms, 0) / size)}${unit}`;
}

export function ago(time) {
  const ms = Date.now() - new Date(time).getTime();
  return ms < 60_000 ? 'just now' : `${duration(ms)} ago`;
}

const full = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const moment = time => full.format(new Date(time));

export const sum = numbers => numbers.reduce((total, n) => total + n, 0);
