// Each change of status has its own command. This finds the one to ask, and the rules say whether it may be.

import { prompt } from './act.js';
import { h } from './dom.js';
import { change, nameOf, save } from './edit.js';
import { words } from './format.js';
import { dot } from './parts.js';
import { matching, pick } from './picker.js';
import { session } from './session.js';

/** @typedef {import('./edit.js').Target} Target */
/** @typedef {import('./edit.js').Task} Task */

/** @param {Task} task */
export const isFinished = task => task.status === 'done' || task.status === 'abandoned';

/** @param {Target} target */
export const finish = target => change('task done', { id: target.ids }, () => `Finished ${nameOf(target)}.`);

/** @param {Target} target */
export const abandon = target => prompt({
  title: `Abandon ${nameOf(target)}`, verb: 'Abandon', fields: [{ name: 'reason', label: 'Reason', required: true }],
  submit: ({ reason }) => save(target, { status: 'abandoned', reason }),
});

/** @param {Target} target */
const block = target => prompt({
  title: `Block ${nameOf(target)}`, verb: 'Block', fields: [{ name: 'reason', label: 'What is in the way' }],
  submit: ({ reason }) => save(target, { status: 'blocked', reason: reason || null }),
});

/** @param {Target} target */
const handOff = target => prompt({
  title: `Hand off ${nameOf(target)}`, verb: 'Hand off', fields: [],
  intro: h('p', 'It goes to review, as it would from a terminal in the checkout where this server runs.'),
  submit: () => save(target, { status: 'review' }),
});

/** @param {Task} task */
export const reopen = ({ id }) => prompt({
  title: `Reopen #${id}`, verb: 'Reopen', fields: [{ name: 'body', label: 'What is wrong', long: true }],
  submit: ({ body }) => change('task reopen', { id, body: body || null }, () => `Reopened #${id}.`),
});

/** @param {Task} task */
const reject = ({ id }) => prompt({
  title: `Send #${id} back`, verb: 'Reject', fields: [{ name: 'body', label: 'What must change', long: true, required: true }],
  submit: ({ body }) => change('task reject', { id, body }, () => `Rejected #${id}.`),
});

/** Gives a task back. It asks first if the task is another's. @param {Task} task */
export function release({ id, claimed_by }) {
  const send = (/** @type {boolean} */ admin) => change('task release', { id, admin }, () => `Released #${id}.`);
  if (claimed_by === session.actor) return send(false);
  const intro = h('p', h('bdi', claimed_by), ' holds it, and will lose the claim.');
  return prompt({ title: `Release #${id}`, intro, verb: 'Release', fields: [], submit: () => send(true) });
}

/**
 * @param {Target} target
 * @param {() => void} [after]
 */
export const remove = (target, after) => prompt({
  title: `Delete ${nameOf(target)}`, verb: 'Delete', fields: [], intro: h('p', 'Notes, links and dependencies go too.'),
  submit: () => change('task delete', { id: target.ids }, () => `Deleted ${nameOf(target)}.`).then(after),
});

/**
 * Moves tasks to a status, and asks first for what that needs. It throws a Refusal.
 * @param {Target} target
 * @param {string} status
 */
export function setStatus(target, status) {
  const forAny = { done: finish, abandoned: abandon, blocked: block, review: handOff }[status];
  if (forAny) return forAny(target);
  const task = target.ids.length === 1 ? target.tasks[0] : undefined;
  if (!task || task.status === 'blocked' || task.status === status) return save(target, { status });
  if (status === 'todo') return isFinished(task) ? reopen(task) : release(task);
  return task.status === 'review' ? reject(task) : change('task claim', { id: task.id }, () => `You hold #${task.id}.`);
}

/** @param {Target} target */
export function pickStatus(target) {
  const options = ['todo', 'in_progress', 'review', 'blocked', 'done', 'abandoned'].map(status => ({
    label: words(status), mark: dot(status), choose: () => setStatus(target, status),
    present: target.tasks.length === target.ids.length && target.tasks.every(task => task.status === status),
  }));
  pick({ title: `Set the status of ${nameOf(target)}`, options: text => matching(options, text) });
}
