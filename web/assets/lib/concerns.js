// What needs a person, with the steps that settle it.

import { callOf } from './api.js';
import { h } from './dom.js';
import { agent, badge, panel, taskNumber, when } from './parts.js';
import { outsideLink } from './prose.js';
import { hrefOf } from './route.js';
import { step } from './steps.js';

/**
 * @typedef {object} Concern
 * @property {number} [plan_id]
 * @property {number} [phase_id]
 * @property {number} [task_id]
 * @property {number} [note_id]
 * @property {string} [perspective]
 * @property {string} title
 * @property {string} [detail]
 * @property {string} [url] of a pull request
 * @property {string} [agent]
 * @property {string} [since]
 * @property {string} next
 * @property {string[]} [others]
 */

/** The labels of the steps whose verb does not say what they do, by their command and the argument that does. */
const labels = [
  ['task update', 'max-review-rounds', 'Allow another round'], ['phase update', 'max-review-rounds', 'Allow another round'],
  ['task update', 'changelog', 'Add a changelog line'], ['task update', 'defer-until', 'End the deferral'],
  ['phase update', 'status', 'Finish the phase'], ['phase land', 'record', 'Name its commit'],
  ['plan close', 'coverage', 'Close with coverage'], ['task dep remove', 'on', 'Stop waiting'], ['note add', 'kind', 'Answer'],
];

/** @type {Record<string, string>} */
const moves = { todo: 'Unblock', in_progress: 'Unblock', review: 'Hand off' };

/** @type {Record<string, import('./act.js').ButtonOptions>} */
const verdicts = { approve: { hotkey: 'a', look: 'primary' }, reject: { hotkey: 'r', look: 'danger' } };

/** @param {import('./api.js').Call} call */
function labelOf({ path, args, blanks = [] }) {
  if (path === 'task update' && args.status) return moves[args.status[0]];
  const names = [...Object.keys(args), ...blanks.map(blank => blank.name)];
  return labels.find(([command, name]) => command === path && names.includes(name))?.[2];
}

/**
 * A step, with a label that says what it does.
 * @param {string | undefined} line
 * @param {import('./act.js').ButtonOptions & {label?: string}} [options]
 */
export function namedStep(line, options) {
  const call = callOf(line);
  return step(line, { label: call && labelOf(call), ...options });
}

/** @param {Concern} c */
export const stepsOf = c => [c.next, ...c.others ?? []];

/**
 * @param {Concern} c
 * @param {string} [label] that of its next step
 */
export const choices = (c, label) => h('div.actions', stepsOf(c).map(line =>
  namedStep(line, { ...verdicts[callOf(line)?.path.split(' ').at(-1)], ...(label && line === c.next && { label }) })));

/** @param {Concern} c */
const keyOf = c => ['concern', c.plan_id, c.phase_id, c.task_id, c.note_id, c.perspective].join('-');

/**
 * @param {Concern} c
 * @param {boolean} [quoted] whether the detail starts with what a user wrote, which keeps its case
 */
const reason = (c, quoted) => c.detail && h('p.detail', { dir: 'auto', class: !quoted && 'sentence' }, c.detail, c.url && [' ', outsideLink(c.url)]);

/**
 * An item of the overview.
 * @param {Concern} c
 * @param {string} kind
 */
export function concern(c, kind) {
  const subject = c.task_id ? taskNumber(c.task_id) : hrefOf(c) && badge(c.phase_id ? 'phase' : 'plan');
  const title = h('a.title', { href: hrefOf(c), 'data-item': true, tabindex: !hrefOf(c) && 0, dir: 'auto' }, c.title);
  return h('div.concern', { 'data-key': keyOf(c), 'data-record': true },
    h('div.line', subject, title, agent(c.agent), c.since && when(c.since)),
    reason(kind === 'blocked' ? { detail: 'no reason was given', ...c } : c, Boolean(c.note_id) || kind === 'question'),
    choices(c, kind === 'question' ? 'Answer' : undefined));
}

/** The concerns of a page's own record, or nothing. @param {Concern[]} concerns */
export const decisionsPanel = concerns =>
  concerns.length > 0 && panel('To decide', concerns.map(c =>
    h('div.entry.decision', { 'data-key': keyOf(c), 'data-record': concerns.length > 1 },
      reason({ detail: 'it waits for a verdict', ...c }), choices(c))));
