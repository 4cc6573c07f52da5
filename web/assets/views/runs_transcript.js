// The transcript that is open. It grows by what is new, and follows its end unless the reader has scrolled up.

import { get, Refusal } from '../lib/api.js';
import { find, h } from '../lib/dom.js';
import { command } from '../lib/parts.js';
import { patch } from '../lib/patch.js';
import { session } from '../lib/session.js';

/**
 * @typedef {object} Reading
 * @property {string} attempt
 * @property {string} logCommand
 * @property {string[]} pieces as they came, so that a new one leaves the others, and a selection in them, alone
 * @property {number} next the offset to read from
 * @property {string} caveat why this is not all of it
 * @property {number | null} top how far it is scrolled, or null while it follows its end
 * @property {boolean} busy
 */

/** @type {Reading | undefined} */
let reading;

const scroller = () => find('.transcript pre');

/** @param {Element} pre */
const placeIn = pre => (pre.scrollHeight - pre.scrollTop - pre.clientHeight < 4 ? null : pre.scrollTop);

/**
 * @param {string} attempt
 * @param {string} logCommand the command that prints it
 */
export function transcript(attempt, logCommand) {
  if (!session.authorized) {
    return h('div.transcript', h('p', 'Transcripts are not masked, so only a page with the token shows them. ', command(logCommand)));
  }
  if (reading?.attempt !== attempt) reading = { attempt, logCommand, pieces: [], next: 0, caveat: '', top: null, busy: false };
  return h('div.transcript', { 'data-key': `transcript-${attempt}` }, content(reading));
}

/** @param {Reading} r */
function content(r) {
  const scroll = (/** @type {Event} */ event) => (r.top = placeIn(/** @type {Element} */ (event.currentTarget)));
  return [
    r.caveat && h('p', { 'data-key': 'caveat' }, `${r.caveat} `, command(r.logCommand)),
    h('pre', { 'data-key': `lines-${r.attempt}`, tabindex: 0, role: 'region', 'aria-label': 'Transcript', on: { scroll } }, r.pieces),
  ];
}

/** Call it after each draw. An attempt that ends moves to another list, where its transcript would start at the top. */
export function keepTranscriptPlace() {
  const pre = scroller();
  if (pre?.scrollTop === 0) pre.scrollTop = reading.top ?? pre.scrollHeight;
  if (reading?.next === 0) readTranscript();
}

/** Adds what is new to the open transcript, if there is one. */
export async function readTranscript() {
  const r = reading;
  if (!scroller() || r.busy) return;
  r.busy = true;
  try {
    const { text, next, cut } = await get(`attempts/${encodeURIComponent(r.attempt)}/transcript`, { from: r.next });
    if (r.next === next) return;
    if (cut || r.next === 0) Object.assign(r, { pieces: [], caveat: cut ? 'This is only the end.' : '' });
    r.pieces.push(text);
    r.next = next;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (r.next === 0) r.caveat = error.message;
  } finally {
    r.busy = false;
  }
  if (r === reading && scroller()) show(r);
}

/** @param {Reading} r */
function show(r) {
  const pre = scroller();
  r.top = placeIn(pre);
  patch(pre.parentElement, content(r));
  if (r.top === null) pre.scrollTop = pre.scrollHeight;
}
