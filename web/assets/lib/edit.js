// Saving a change of tasks: never over an edit that its author has not seen, and with a way back.

import { act, button, run } from './act.js';
import { Refusal } from './api.js';
import { find, h } from './dom.js';
import { plural, words } from './format.js';
import { priorityName } from './parts.js';
import { refusal } from './steps.js';
import { toast } from './toast.js';

/**
 * A task as a list, the board and its page all have it.
 * @typedef {object} Task
 * @property {number} id
 * @property {number} plan_id
 * @property {number} phase_id
 * @property {string} title
 * @property {string} status
 * @property {string} role
 * @property {number} priority
 * @property {string} claimed_by
 * @property {string} [assignee]
 * @property {string[]} [labels]
 * @property {string} [type]
 * @property {string} [due]
 * @property {string} [estimate]
 * @property {number} [parent]
 * @property {number[]} [related]
 * @property {boolean} [stale]
 * @property {boolean} [capped]
 */

/**
 * The tasks that an action is on.
 * @typedef {object} Target
 * @property {number[]} ids
 * @property {Task[]} tasks those of them that the page shows
 * @property {string} read the commit of the store that the page showed when the action began
 */

/** @typedef {{task_id: number, field: string, theirs: unknown, yours: unknown}} OvertakenField */

/** @param {Pick<Target, 'ids'>} target */
export const nameOf = ({ ids }) => (ids.length === 1 ? `#${ids[0]}` : plural(ids.length, 'task'));

/** Whether a refusal is that of an edit whose author has been shown the other's, and has not overwritten it. @param {Refusal} error */
export const isOvertaken = error => Boolean(error.data?.overtaken);

/**
 * Runs a command, and offers to undo the very commit that it made. It throws a Refusal.
 * @param {string} path
 * @param {object} args
 * @param {(data: any) => unknown} done what to say, given the reply's data
 */
export async function change(path, args, done) {
  const { commit, data } = await run(path, args);
  find('.toast:has(.undo)')?.remove(); // so the key is always for the latest
  const undo = async () => {
    node.closest('.toast')?.remove();
    await act('undo', { commit }, 'Undone.');
  };
  const node = h('div.actions.undo', h('span', null, done(data)), commit && button('Undo', undo, { hotkey: 'z' }));
  toast(node);
}

/**
 * Sets fields of tasks. If someone else has set one since it was read, it asks whose value is to stay. It throws a Refusal.
 * @param {Pick<Target, 'ids' | 'read'>} target
 * @param {object} fields by the flags of task update
 * @param {string} [done] what to say
 */
export async function save(target, fields, done = `Changed ${nameOf(target)}.`) {
  try {
    await change('task update', { id: target.ids, read: target.read, ...fields }, () => done);
  } catch (error) {
    if (!isOvertaken(error)) throw error;
    if (!await mayOverwrite(error.data.overtaken)) throw new Refusal({ error: error.message, code: error.code, data: error.data });
    await save({ ...target, read: error.data.commit }, fields, done);
  }
}

/** Shows the refusal of a change that has no dialog of its own. @param {unknown} work a promise of it */
export async function showingRefusal(work) {
  try {
    await work;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!isOvertaken(error)) toast(refusal(error), { lasting: true });
  }
}

/**
 * @param {OvertakenField[]} fields
 * @returns {Promise<boolean>}
 */
function mayOverwrite(fields) {
  const title = 'Someone else has changed this';
  const dialog = /** @type {HTMLDialogElement} */ (h('dialog.form.overtaken', { 'aria-label': title },
    h('form', { method: 'dialog' }, h('h2', title), h('div.both', { tabindex: 0 }, fields.map(bothValues)),
      h('div.actions', h('button.button', { autofocus: true }, 'Go back'), h('button.button.danger', { value: 'mine' }, 'Overwrite with mine')))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => {
    dialog.remove();
    resolve(dialog.returnValue === 'mine');
  }));
}

/** @param {OvertakenField} overtaken */
function bothValues({ task_id, field, theirs, yours }) {
  const text = (/** @type {unknown} */ value) => (field === 'priority' ? priorityName({ priority: value }) : [value].flat().map(plainly).join(', '));
  const side = (/** @type {string} */ whose, /** @type {unknown} */ value) =>
    h('div', h('span.muted', whose), h('pre', { dir: 'auto' }, text(value) || '(none)'));
  return h('section', h('h3', `#${task_id} ${words(field.replace(/_id$/, ''))}`), side('Theirs', theirs), side('Yours', yours));
}

/** @param {unknown} value */
const plainly = value => (value instanceof Object ? JSON.stringify(value) : String(value ?? ''));
