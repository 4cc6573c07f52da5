// What a task's page offers when it can write: forms for its texts and for a note, and the ways to end it.

import { button } from '../lib/act.js';
import { h } from '../lib/dom.js';
import { change, save, showingRefusal } from '../lib/edit.js';
import { inline } from '../lib/inline.js';
import { href } from '../lib/route.js';
import { canWrite } from '../lib/session.js';
import { changesIn, reasonFields } from '../lib/task_fields.js';
import { abandon, finish, isFinished, release, remove, reopen } from '../lib/task_status.js';

/** @typedef {import('../lib/edit.js').Target} Target */
/** @typedef {Partial<ReturnType<typeof inline>>} Editor */

const texts = {
  title: { label: 'Title', required: true, hotkey: 'R' },
  description: { label: 'Description, in Markdown', long: true, hotkey: 'e' },
  acceptance: { label: 'How to tell that it is done, in Markdown', long: true, hotkey: 'A' },
};

/**
 * @param {any} task
 * @param {keyof typeof texts} name
 * @param {Target} target
 * @returns {Editor}
 */
export function textEditor(task, name, target) {
  if (!canWrite()) return {};
  const text = { ...texts[name], name, value: task[name] };
  return inline({
    key: `edit-${task.uid}-${name}`, label: 'Edit', name: `Edit the ${name}`, hotkey: text.hotkey, verb: 'Save',
    fields: [text, ...(name === 'acceptance' ? reasonFields(task) : [])],
    submit: values => save(target, { ...changesIn([text], values), reason: values.reason || null }),
  });
}

/** @type {[string, string][]} */
const severities = [['', 'A note'], ['minor', 'A minor issue'], ['major', 'A major issue'], ['blocker', 'A blocker']];

/**
 * @param {{id: number, uid: string}} task
 * @returns {Editor}
 */
export function noteEditor({ id, uid }) {
  if (!canWrite()) return {};
  return inline({
    key: `note-on-${uid}`, label: 'Add a note or an issue', hotkey: 'n', verb: 'Add',
    fields: [{ name: 'body', label: 'Text, in Markdown', long: true, required: true }, { name: 'severity', label: 'Add it as', options: severities }],
    submit: ({ body, severity }) => change('note add', { task: id, body, severity: severity || null }, () => `Added to #${id}.`),
  });
}

/**
 * @param {Target} target
 * @param {{review: string}} plan
 */
export function endings(target, plan) {
  const [task] = target.tasks;
  const open = !isFinished(task);
  return canWrite() && h('div.actions', { 'data-key': 'endings' },
    open && plan.review === 'none' && button('Finish', () => showingRefusal(finish(target))),
    !open && button('Reopen', () => reopen(task)),
    open && task.claimed_by ? button('Release', () => showingRefusal(release(task))) : null,
    open && button('Abandon', () => abandon(target)),
    button('Delete', () => remove(target, () => location.replace(href('tasks'))), { look: 'danger' }));
}
