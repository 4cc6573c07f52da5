// What a gate printed.

import { button } from './act.js';
import { get, Refusal } from './api.js';
import { h } from './dom.js';
import { redraw } from './redraw.js';
import { toast } from './toast.js';

/**
 * @typedef {object} Run
 * @property {string} output
 * @property {number} exit_code
 * @property {number} duration_ms
 * @property {boolean} [timed_out]
 * @property {boolean} [truncated]
 * @property {string} [log_id] set if a clone has the whole output
 */

/** After this, the end of a long output repeats its first failure. See land/shell. */
const failureHeading = '\n[The first failure, from earlier in the output:]\n';

/** The whole outputs that the reader has asked for, by their log_id. @type {Map<string, string>} */
const wholes = new Map();

/** Older versions stored the colour codes. @param {string} text */
const plain = text => text.replace(/[^\P{Cc}\s]\[[0-?]*[ -/]*[@-~]/gu, '');

/** Marks the first line, which names the failure. @param {string} failure */
function marked(failure) {
  const [first] = failure.split('\n');
  return [h('mark', first), failure.slice(first.length)];
}

/**
 * @param {Run} run
 * @param {number} note the one that records it
 */
async function showWhole(run, note) {
  try {
    wholes.set(run.log_id, (await get(`notes/${note}/output`, { at: null })).output);
    await redraw();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
  }
}

/**
 * @param {Run} run
 * @param {number} note the one that records it
 * @param {boolean} [open]
 */
export function output(run, note, open = false) {
  const outcome = `${run.timed_out ? 'timed out' : `exit ${run.exit_code}`} after ${(run.duration_ms / 1000).toFixed(1)}s`;
  const whole = wholes.get(run.log_id);
  const [end, failure] = plain(run.output).split(failureHeading);
  const printed = whole ? [whole] : [failure && marked(failure), run.truncated && '…', end || 'It printed nothing.'];
  return h('details.output', { open }, h('summary', outcome),
    h('pre', { tabindex: 0, class: whole && 'whole' }, printed),
    run.log_id && !whole && button('Show all of it', () => showWhole(run, note), { look: 'quiet' }));
}
