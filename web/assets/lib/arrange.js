// Reordering tasks, and moving them between columns, by dragging or by keys.

import { findAll } from './dom.js';
import { nameOf, save, showingRefusal } from './edit.js';
import { currentTarget, targetAround } from './selection.js';
import { toast } from './toast.js';

/** @typedef {import('./edit.js').Target} Target */
/** @typedef {import('./edit.js').Task} Task */

/**
 * Tasks in an order that can be changed: by phase and seq, and first by priority if byPriority is set.
 * @typedef {{tasks: Task[], byPriority?: boolean}} Sequence
 */

/** @type {Target | null} */
let dragged = null;

/**
 * Puts tasks beside another. They take from it all that the order goes by, or they would not end up there.
 * @param {Target} target
 * @param {Sequence} sequence
 * @param {'before' | 'after'} side
 * @param {Task} neighbour
 */
function putBeside(target, { byPriority }, side, neighbour) {
  const differs = (/** @type {keyof Task} */ field) => target.tasks.some(task => task[field] !== neighbour[field]);
  const taken = [differs('phase_id') && ', in its phase', byPriority && differs('priority') && ', with its priority'].filter(Boolean);
  const fields = { [side]: neighbour.id, priority: byPriority ? neighbour.priority : null };
  return showingRefusal(save(target, fields, `Put ${nameOf(target)} ${side} #${neighbour.id}${taken.join('')}.`));
}

/**
 * Moves the current tasks one place.
 * @param {Sequence[]} sequences those of the page
 * @param {'before' | 'after'} side
 */
export async function nudge(sequences, side) {
  const target = currentTarget();
  if (!target) return;
  const moves = (/** @type {Task} */ task) => target.ids.includes(task.id);
  const sequence = sequences.find(({ tasks }) => tasks.filter(moves).length === target.ids.length);
  if (!sequence) return toast('Only tasks that are shown together in their own order can be reordered.');
  const { tasks } = sequence;
  const edge = side === 'before' ? tasks.findIndex(moves) : tasks.findLastIndex(moves);
  const neighbour = tasks[side === 'before' ? edge - 1 : edge + 1];
  if (!neighbour) return;
  if (neighbour.phase_id !== tasks[edge].phase_id) return toast('The next task is in another phase. Press m to move there.');
  await putBeside(target, sequence, side, neighbour);
}

function clearMarks() {
  for (const marked of findAll('[data-drop]')) delete marked.dataset.drop;
}

/**
 * The handlers of an element that takes drops.
 * @param {(target: Target, event: DragEvent) => string | false} where the kind of drop that it would be, if it takes it
 * @param {(target: Target, kind: string) => unknown} drop
 */
export function dropZone(where, drop) {
  const take = (/** @type {DragEvent} */ event) => {
    const kind = dragged && where(dragged, event);
    clearMarks();
    if (!kind) return false;
    event.preventDefault();
    event.stopPropagation();
    return kind;
  };
  return {
    dragover: (/** @type {DragEvent} */ event) => {
      const kind = take(event);
      if (kind) /** @type {HTMLElement} */ (event.currentTarget).dataset.drop = kind;
    },
    drop: (/** @type {DragEvent} */ event) => {
      const kind = take(event);
      if (!kind) return;
      drop(dragged, kind);
      endDrag();
    },
  };
}

/**
 * The handlers of a task that can be dragged, and beside which the others of its sequence can be dropped.
 * @param {Task} task
 * @param {Sequence} [sequence]
 */
export function draggable(task, sequence) {
  /** @type {Parameters<typeof dropZone>[0]} */
  const side = ({ ids }, event) => {
    if (!sequence || ids.includes(task.id) || !ids.every(id => sequence.tasks.some(each => each.id === id))) return false;
    const { top, height } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    return event.clientY < top + height / 2 ? 'before' : 'after';
  };
  return {
    dragstart: (/** @type {DragEvent} */ event) => {
      dragged = targetAround(task.id);
      event.target.addEventListener('dragend', endDrag, { once: true }); // a redraw may take it out of the document meanwhile
    },
    ...dropZone(side, (target, kind) => putBeside(target, sequence, /** @type {'before' | 'after'} */ (kind), task)),
  };
}

function endDrag() {
  dragged = null;
  clearMarks();
}
