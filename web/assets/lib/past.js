// The way into the past, and the bar that stays in view there.

import { get } from './api.js';
import { pastMoment } from './clock.js';
import { h } from './dom.js';
import { moment, subject } from './format.js';
import { agent, code } from './parts.js';
import { amend, atCommit } from './route.js';
import { toast } from './toast.js';

/** @typedef {import('./clock.js').Change} Change */

/** The button that opens this page as the latest change left it. */
export const rewindButton = () =>
  h('button.icon', { type: 'button', title: 'Look at the past (,)', 'aria-label': 'Look at the past', 'data-hotkey': ',', on: { click: rewind } }, '↺');

async function rewind() {
  try {
    const { latest, now } = await get('moment', { at: 'HEAD' });
    location.assign(amend(latest ? atCommit(latest.commit) : { at: now }));
  } catch (error) {
    toast(error.message);
  }
}

/** @param {string} at as the address has it, which may name no point in the history */
export function pastBar(at) {
  const { now, latest, previous, next } = pastMoment() ?? {};
  return h('section.past-bar', { 'aria-label': 'The past' },
    h('strong', 'As of ', now ? h('time', { datetime: now }, moment(now)) : code(at)),
    h('span.change', latest && [h('span.title', subject(latest.subject)), agent(latest.actor)]),
    h('div.actions', stepTo(previous, 'Previous change', '‹', ','), stepTo(next, 'Next change', '›', '.'), timePicker(at, now)),
    h('a.button.present', { href: amend({ at: null }) }, 'Back to the present'));
}

/**
 * It is a button, and stays one at the end of the history, so that it keeps the focus.
 * @param {Change | undefined} change
 * @param {string} label
 * @param {string} sign
 * @param {string} hotkey
 */
const stepTo = (change, label, sign, hotkey) =>
  h('button.button', {
    type: 'button', title: `${label} (${hotkey})`, 'aria-label': label, 'aria-disabled': !change && 'true', 'data-hotkey': hotkey,
    on: { click: () => change && location.assign(amend(atCommit(change.commit))) },
  }, sign);

/**
 * The field's key makes it start afresh at each point, whatever was typed in it.
 * @param {string} at
 * @param {string} [now]
 */
const timePicker = (at, now) =>
  h('form.actions', { 'data-key': 'picker', on: { submit: goToTime } },
    h('input', { type: 'datetime-local', name: 'at', step: 1, required: true, 'aria-label': 'Time', 'data-key': at, value: now && localTime(now) }),
    h('button.button', 'Go'));

/** A time as a datetime-local field takes it. @param {string} time */
function localTime(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** The address gets the time in UTC, so that it means the same to whoever opens it. @param {Event} event */
function goToTime(event) {
  event.preventDefault();
  const picked = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get('at');
  location.assign(amend({ at: new Date(String(picked)).toISOString().replace('.000', '') }));
}
