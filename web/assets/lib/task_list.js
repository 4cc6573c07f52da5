// What the list and the board have in common: their query, tasks that can be selected, and the bar of actions.

import { button } from './act.js';
import { ask } from './api.js';
import { draggable, nudge } from './arrange.js';
import { find, h } from './dom.js';
import { showingRefusal } from './edit.js';
import { number } from './format.js';
import { agent, badge, dueBadge, empty, label, priority } from './parts.js';
import { href } from './route.js';
import { currentTarget, focusedTask, isSelected, select, selectedCount, selectUpTo, toggle } from './selection.js';
import { canWrite } from './session.js';
import { editTexts, pickAssignee, pickDue, pickLabel, pickPhase, pickPriority } from './task_fields.js';
import { pickStatus, remove } from './task_status.js';

/** @typedef {import('./edit.js').Task} Task */
/** @typedef {import('./arrange.js').Sequence} Sequence */

/**
 * Asks an endpoint that takes a query. A mistake in that is an answer: one that is still being typed must not take its field away.
 * @param {string} path
 * @param {import('./api.js').Query} filter
 * @returns {Promise<{data?: any, commit?: string, notices: string[], mistake?: string}>}
 */
export async function askWithQuery(path, filter) {
  try {
    const { data, commit, meta } = await ask(path, filter);
    return { data, commit, notices: meta?.notices ?? [] };
  } catch (error) {
    if (error.code !== 'usage' && error.code !== 'not_found') throw error;
    return { notices: [], mistake: error.message };
  }
}

/**
 * @param {string} view
 * @param {string} [q]
 * @param {string} [mistake]
 */
export const noMatch = (view, q, mistake) =>
  empty(mistake ?? 'No task matches.', h('a', { href: href(view) }, 'Clear the filters'),
    q && h('a', { href: href('search', { q }) }, 'Search descriptions and notes too'));

const mostLabels = 3;

/** All that a row or a card says of a task but its number and its title. @param {Task} task */
export const marksOf = task => [
  priority(task), task.capped && badge('capped'), task.stale && badge('stale'),
  task.type && badge('type', task.type), task.role !== 'developer' && badge('role', task.role),
  task.labels?.slice(0, mostLabels).map(label), task.labels?.length > mostLabels && h('span.aside', `+${task.labels.length - mostLabels}`),
  task.parent > 0 && h('span.aside', `in #${task.parent}`),
  task.related?.length > 0 && h('span.aside', { title: task.related.map(id => `#${id}`).join(', ') }, `${task.related.length} related`),
  task.estimate && h('span.aside', { title: 'Estimate' }, /\d$/.test(task.estimate) ? `${task.estimate} pt` : task.estimate),
  dueBadge(task), agent(task.claimed_by || task.assignee),
];

/**
 * Puts a box that selects it beside the link to a task, and lets it be dragged.
 * @param {Task} task
 * @param {HTMLElement} link
 * @param {Sequence} [sequence] the one that it is in, if its order can be changed
 */
export function selectable(task, link, sequence) {
  if (!canWrite()) return link;
  const click = (/** @type {MouseEvent} */ event) => {
    const onBox = /** @type {Element} */ (event.target).matches('input');
    if (!onBox && !event.shiftKey) return;
    if (!onBox) event.preventDefault();
    find('a', /** @type {Element} */ (event.currentTarget)).focus({ preventScroll: true });
    (event.shiftKey ? selectUpTo : toggle)(task.id);
  };
  const checked = isSelected(task.id);
  return h('div.selectable',
    { 'data-key': `selectable-${task.id}`, 'data-task': task.id, class: checked && 'selected', on: { click, ...draggable(task, sequence) } },
    h('input', { type: 'checkbox', checked, tabindex: -1, 'aria-label': `Select #${task.id}` }), link);
}

/**
 * The actions on the selection. While there is none the bar is hidden, and its keys are for the task with the focus.
 * @param {Sequence[]} sequences
 * @param {() => Promise<number[]>} allIds finds all the tasks that match, those beyond the page too
 */
export function actionBar(sequences, allIds) {
  if (!canWrite()) return null;
  /** @type {(name: string, hotkey: string, action: (target: import('./edit.js').Target) => unknown) => HTMLElement} */
  const onTarget = (name, hotkey, action) =>
    button(name, () => currentTarget() && showingRefusal(action(currentTarget())), { hotkey, look: 'quiet', title: `${name} (${hotkey})` });
  const count = selectedCount();
  return h('div.batch', { role: 'group', 'aria-label': 'Selected tasks', 'data-key': 'batch', hidden: count === 0 },
    h('strong', `${number(count)} selected`),
    button('Select all that match', () => showingRefusal(allIds().then(select)), { hotkey: '*', look: 'quiet' }),
    onTarget('Status', 's', pickStatus), onTarget('Assign', 'a', pickAssignee), onTarget('Priority', 'p', pickPriority),
    onTarget('Labels', 't', pickLabel), onTarget('Due', 'D', pickDue), onTarget('Move', 'm', pickPhase),
    h('span', { hidden: count > 1 }, onTarget('Edit', 'e', target => target.ids.length === 1 && editTexts(target))),
    h('span', { hidden: sequences.length === 0 },
      onTarget('Up', 'K', () => nudge(sequences, 'before')), onTarget('Down', 'J', () => nudge(sequences, 'after'))),
    onTarget('Delete', 'Delete', target => remove(target, () => select([]))),
    button('Clear the selection', () => selectedCount() > 0 && select([]), { hotkey: 'Escape' }),
    h('span', { hidden: true },
      button('Select', () => focusedTask() && toggle(focusedTask().id), { hotkey: 'x' }),
      button('Select up to here', () => focusedTask() && selectUpTo(focusedTask().id), { hotkey: 'X' })));
}
