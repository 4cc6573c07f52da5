// The fields and the relatives of a task, beside its text. On a page that can write, each is the button that changes it.

import { button, prompt } from '../lib/act.js';
import { h } from '../lib/dom.js';
import { change, save, showingRefusal } from '../lib/edit.js';
import { moment, words } from '../lib/format.js';
import { agent, code, count, dot, dueBadge, facts, label, panel, priorityName, roles, taskRow, when } from '../lib/parts.js';
import { href } from '../lib/route.js';
import { canWrite } from '../lib/session.js';
import * as fields from '../lib/task_fields.js';
import { pickStatus } from '../lib/task_status.js';

/** @typedef {import('../lib/edit.js').Target} Target */
/** @typedef {import('../lib/edit.js').Task} Task */

/** @param {number} id */
const taskLink = id => h('a', { href: href(`task/${id}`) }, `#${id}`);

/**
 * @param {any} task as task show has it
 * @param {{title: string}} phase
 * @param {Target} target
 */
export function about(task, phase, target) {
  /** @type {(name: string, value: unknown, open: (target: Target) => void, hotkey?: string) => [string, unknown]} */
  const editable = (name, value, open, hotkey) => [name, canWrite() ? valueButton(name, value, () => open(target), hotkey) : value];
  const labels = task.labels.map(name => (canWrite() ? label(name) : h('a', { href: href('board', { label: name }) }, label(name))));
  return facts(
    editable('Status', canWrite() && [dot(task.status), words(task.status)], pickStatus, 's'),
    editable('Priority', priorityName(task), fields.pickPriority, 'p'),
    editable('Assignee', agent(task.assignee), fields.pickAssignee, 'a'),
    editable('Labels', labels, fields.pickLabel, 't'),
    editable('Type', task.type, fields.pickType, 'T'),
    editable('Due', dueBadge(task), fields.pickDue, 'D'),
    editable('Estimate', task.estimate, fields.pickEstimate, 'E'),
    editable('Phase', canWrite() && phase.title, fields.pickPhase, 'm'),
    editable('Role', task.role, () => editOthers(task, target)),
    [task.status === 'done' ? 'Done by' : 'Holder', agent(task.claimed_by)],
    ['Claimed', task.claimed_at && when(task.claimed_at)],
    ['Last seen', task.status === 'in_progress' && task.heartbeat_at && when(task.heartbeat_at)],
    ['Reviewed by', agent(task.reviewed_by)],
    ['Deferred to', task.defer_until && moment(task.defer_until)],
    ['Found in', task.found_in && taskLink(task.found_in)],
    ['Duplicate of', task.duplicate_of && taskLink(task.duplicate_of)],
    ['Scope', task.scope.map(code)],
    ['Locks', task.locks.map(code)],
    ['Skills', task.skills.map(code)],
    ['Docs', task.docs.map(code)],
    ['Changelog', task.changelog],
    ['Key', task.key && code(task.key)],
    ['Created', [when(task.created_at), task.creator && ['by', agent(task.creator)]]],
    ['Updated', when(task.updated_at)]);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {() => void} click
 * @param {string} [hotkey]
 */
function valueButton(name, value, click, hotkey) {
  const node = h('button.value', { type: 'button', dir: 'auto', 'data-hotkey': hotkey, 'aria-keyshortcuts': hotkey, on: { click } }, value);
  if (!node.textContent) node.append(h('span.muted', 'none'));
  node.ariaLabel = `${name}: ${node.textContent}`;
  return node;
}

const lists = { scope: 'Scope', locks: 'Locks', skills: 'Skills', docs: 'Docs' };

/**
 * Edits the fields that are seldom changed.
 * @param {any} task
 * @param {Target} target
 */
export function editOthers(task, target) {
  const form = /** @type {import('../lib/act.js').Field[]} */ ([
    { name: 'role', label: 'Role', value: task.role, options: roles.map(role => [role, role]) },
    { name: 'acceptance-check', label: 'A command that proves it done', value: task.acceptance_check, long: true },
    ...Object.entries(lists).map(([name, title]) => ({ name, label: `${title}, one on each line`, value: task[name].join('\n'), long: true })),
    { name: 'changelog', label: 'Changelog, as SECTION: TEXT', value: task.changelog },
    { name: 'defer-until', label: 'Deferred until', value: task.defer_until },
    { name: 'max-review-rounds', label: 'Rejections before a person must decide', value: String(task.max_review_rounds ?? 0) },
    ...fields.reasonFields(task),
  ]);
  const submit = (/** @type {Record<string, string>} */ values) => {
    const changes = Object.entries(fields.changesIn(form, values));
    return save(target, Object.fromEntries(changes.map(([name, text]) => [name, name in lists ? text.split('\n').filter(Boolean) : text])));
  };
  prompt({ title: `Other fields of #${task.id}`, fields: form, verb: 'Save', submit });
}

/**
 * @typedef {object} Relation
 * @property {string} title
 * @property {Task[]} tasks
 * @property {(other: number, holds: boolean) => Promise<unknown>} set
 * @property {string} [hotkey]
 */

/**
 * The panels of the tasks that one is tied to.
 * @param {Record<'waitsFor' | 'holdsUp' | 'parent' | 'children' | 'related', Task[]>} tasks
 * @param {Target} target
 */
export function relatives({ waitsFor, holdsUp, parent, children, related }, target) {
  const [id] = target.ids;
  /** @type {(waiter: number, on: number, holds: boolean) => Promise<void>} */
  const depend = (waiter, on, holds) =>
    change(`task dep ${holds ? 'add' : 'remove'}`, { id: waiter, on }, () => `#${waiter} ${holds ? 'now' : 'no longer'} waits for #${on}.`);
  /** @type {Relation[]} */
  const relations = [
    { title: 'Waits for', tasks: waitsFor, hotkey: 'w', set: (other, holds) => depend(id, other, holds) },
    { title: 'Holds up', tasks: holdsUp, set: (other, holds) => depend(other, id, holds) },
    { title: 'Part of', tasks: parent, set: (other, holds) => save(target, { parent: holds ? other : '' }) },
    { title: 'Parts', tasks: children, set: (other, holds) => save({ ids: [other], read: target.read }, { parent: holds ? id : '' }) },
    { title: 'Related', tasks: related, set: (other, holds) => save(target, { [holds ? 'related' : 'remove-related']: [other] }) },
  ];
  const adder = (/** @type {Relation} */ { title, hotkey, set }) =>
    button(`${title}…`, () => fields.pickTask(`#${id}: ${title.toLowerCase()}…`, other => set(other, true)), { hotkey, look: 'quiet' });
  return [relations.map(relationPanel), canWrite() && panel('Tie to another task', h('div.entry.actions.ties', relations.map(adder)))];
}

/** @param {Relation} relation */
function relationPanel({ title, tasks, set }) {
  const removable = (/** @type {Task} */ task) => h('div.removable', { 'data-key': `tie-${task.id}` }, taskRow(task),
    h('button.icon', { 'aria-label': `Remove #${task.id} from ${title}`, on: { click: () => showingRefusal(set(task.id, false)) } }, '×'));
  return tasks.length > 0 && panel([title, count(tasks.length)], h('div.bounded', tasks.map(canWrite() ? removable : taskRow)));
}
