import { now } from './clock.js';

/** @type {[string, number][]} */
const units = [['d', 86_400_000], ['h', 3_600_000], ['m', 60_000], ['s', 1000]];

export const number = n => n.toLocaleString();

export const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

/** Turns a name such as in_progress into words. */
export const words = name => name.replaceAll('_', ' ');

const rightToLeft = /[\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Syriac}\p{Script=Thaana}]/u;

/**
 * Lets a user's text keep its own direction inside a string, such as a tooltip, where no element can mark it off.
 * @param {string} text
 */
export const isolate = text => (rightToLeft.test(text) ? `\u2068${text}\u2069` : text);

/** The subject of a change, such as "claim task 2: TITLE", with the title in its own direction. @param {string} line */
export const subject = line => line.replace(/(?<=: ).*/s, isolate);

/** A length of time in its largest unit, such as 3h. */
export function duration(ms) {
  const [unit, size] = units.find(([, size]) => ms >= size) ?? units.at(-1);
  return `${Math.floor(Math.max(ms, 0) / size)}${unit}`;
}

export function ago(time) {
  const ms = now() - new Date(time).getTime();
  return ms < 60_000 ? 'just now' : `${duration(ms)} ago`;
}

const full = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const moment = time => full.format(new Date(time));

export const sum = numbers => numbers.reduce((total, n) => total + n, 0);
