import { get } from '../lib/api.js';
import { dropZone } from '../lib/arrange.js';
import { field, filters, menu, planMenu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { showingRefusal } from '../lib/edit.js';
import { number, words } from '../lib/format.js';
import { count, dot, heading, more, noPlans, roles, taskNumber } from '../lib/parts.js';
import { amend, href } from '../lib/route.js';
import { keepSelectionTo, showing } from '../lib/selection.js';
import { createButton } from '../lib/task_fields.js';
import { actionBar, askWithQuery, marksOf, noMatch, selectable } from '../lib/task_list.js';
import { setStatus } from '../lib/task_status.js';
import { toast } from '../lib/toast.js';

/** @typedef {import('../lib/edit.js').Task} Task */
/** @typedef {{name: string, total: number, tasks: Task[], queued?: boolean}} Lane */

const pageSize = 30;

/** @param {import('./index.js').Request} request */
export default async function boardView({ query, status }) {
  const { plan, phase, role, label, agent, q } = query;
  const filter = { plan, phase, role, label, agent, query: q };
  const limit = Number(query.limit) || pageSize;
  const [{ plans }, { data: lanes = [], commit, notices, mistake }, phases] = await Promise.all([
    status, askWithQuery('board', { ...filter, limit }), plan || phase ? askWithQuery('phases', { plan }) : null]);
  if (plans.length === 0) return { title: 'Board', body: [heading('Board', createButton(plans, query)), noPlans()] };
  const isShown = (/** @type {Lane} */ lane) => !query.lane || lane.name === query.lane;
  /** @type {Lane[]} */
  const shown = lanes.filter(isShown);
  const tasks = shown.flatMap(lane => lane.tasks);
  const allIds = async () => (await get('board', { ...filter, limit: 0 })).filter(isShown).flatMap(lane => lane.tasks).map(task => task.id);
  keepSelectionTo(tasks);
  return {
    title: 'Board',
    drawn: () => showing({ tasks, read: commit }),
    body: [
      heading('Board', filters(
        field('q', 'Filter, as in label:api is:overdue', query),
        planMenu(query, plans),
        phases && menu('phase', 'Phase', query, [['', 'All phases'], ...(phases.data ?? []).map(p => [p.id, p.title])]),
        menu('lane', 'Column', query, [['', 'All columns'], ...lanes.map(({ name }) => [name, words(name)])]),
        menu('role', 'Role', query, [['', 'All roles'], ...roles.map(name => [name, name])]),
        field('agent', 'Agent', query),
        field('label', 'Label', query)), createButton(plans, query)),
      notices.map(notice => h('p.summary', notice)),
      tasks.length > 0
        ? h('div.board', { class: query.lane && 'single', 'data-key': 'board' }, shown.map(lane => column(lane, limit)))
        : noMatch('board', q, mistake),
      actionBar(shown.map(sequenceOf).filter(Boolean), allIds),
    ],
  };
}

/** @param {Lane} lane */
const sequenceOf = ({ tasks, queued }) => (queued ? { tasks, byPriority: true } : undefined);

/**
 * @param {Lane} lane
 * @param {number} limit
 */
function column(lane, limit) {
  const { name, total, tasks } = lane;
  const on = dropZone(({ ids }) => !ids.every(id => tasks.some(task => task.id === id)) && 'into', target => dropInto(name, target));
  return h('section.lane', { 'data-key': name, class: total === 0 && 'vacant', on },
    h('h2', dot(name), h('a', { href: amend({ lane: name }) }, words(name)), count(total)),
    h('div.cards', tasks.map(task => selectable(task, card(task), sequenceOf(lane)))),
    total > tasks.length && more(`${number(total - tasks.length)} more`, { limit: limit * 4 }));
}

/**
 * @param {string} lane
 * @param {import('../lib/edit.js').Target} target
 */
function dropInto(lane, target) {
  const status = lane === 'ready' || lane === 'waiting' ? 'todo' : lane;
  if (status === 'todo' && target.tasks.every(task => task.status === 'todo')) {
    return toast('A task is ready or waiting by what it waits for. Its page says what that is.');
  }
  return showingRefusal(setStatus(target, status));
}

/** @param {Task} task */
const card = task =>
  h('a.card', { href: href(`task/${task.id}`), 'data-item': true, 'data-key': `task-${task.id}` },
    h('span.title', { dir: 'auto' }, task.title), h('span.marks', taskNumber(task.id), marksOf(task)));
