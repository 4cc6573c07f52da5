// Which tasks of a list or the board an action is on: those that are selected, or else the one with the focus.

import { find } from './dom.js';
import { redraw } from './redraw.js';
import { currentRoute, queryString } from './route.js';

/** @typedef {import('./edit.js').Task} Task */

/**
 * What a view shows.
 * @typedef {object} Shown
 * @property {Task[]} tasks in the order of the page
 * @property {string} read the commit of the store that they are from
 */

/** @type {Shown} */
let shown = { tasks: [], read: '' };
/** @type {Set<number>} */
let selected = new Set();
/** Whether the selection goes beyond the page. Otherwise a task that leaves the page leaves it too. */
let beyondPage = false;
/** Where a range starts. */
let anchor = 0;
let address = '';

/** Drops what may no longer be selected. A view calls it before it builds these tasks. @param {Task[]} tasks */
export function keepSelectionTo(tasks) {
  const { path, query } = currentRoute();
  const here = path + queryString({ ...query, limit: null });
  if (here !== address) beyondPage = false;
  if (!beyondPage) selected = new Set(here === address ? tasks.map(task => task.id).filter(isSelected) : []);
  address = here;
}

/** A view calls it once its tasks are in the document, so that an edit never counts as read what was not shown. @param {Shown} drawn */
export function showing(drawn) {
  shown = drawn;
}

/** @param {number} id */
export const isSelected = id => selected.has(id);

export const selectedCount = () => selected.size;

/** The task whose row or card has the focus. */
export function focusedTask() {
  const id = Number(find('[data-task]:focus-within')?.dataset.task);
  return shown.tasks.find(task => task.id === id);
}

/**
 * @param {number[]} ids
 * @returns {import('./edit.js').Target}
 */
export function targetOf(ids) {
  const wanted = new Set(ids);
  return { ids, tasks: shown.tasks.filter(task => wanted.has(task.id)), read: shown.read };
}

/** The target of an action, or null if there is none. */
export function currentTarget() {
  const ids = selected.size > 0 ? [...selected] : [focusedTask()?.id].filter(Boolean);
  return ids.length > 0 ? targetOf(ids) : null;
}

/** The target of a drag: the selection if the task is in it. @param {number} id */
export const targetAround = id => targetOf(selected.has(id) ? [...selected] : [id]);

/** @param {number} id */
export function toggle(id) {
  if (!selected.delete(id)) selected.add(id);
  anchor = id;
  redraw();
}

/** Selects all from the task that was toggled last to this one. @param {number} id */
export function selectUpTo(id) {
  const ids = shown.tasks.map(task => task.id);
  const ends = [ids.indexOf(selected.has(anchor) ? anchor : id), ids.indexOf(id)].filter(index => index >= 0);
  for (const each of ids.slice(Math.min(...ends), Math.max(...ends) + 1)) selected.add(each);
  anchor = id;
  redraw();
}

/** Replaces the selection. @param {number[]} ids which need not be on the page */
export function select(ids) {
  selected = new Set(ids);
  beyondPage = ids.length > targetOf(ids).tasks.length;
  redraw();
}
