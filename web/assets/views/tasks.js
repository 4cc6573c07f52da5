import { act, button, prompt, run } from '../lib/act.js';
import { get } from '../lib/api.js';
import { field, filters, planMenu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { dot, heading, more, noPlans, taskNumber } from '../lib/parts.js';
import { amend, href } from '../lib/route.js';
import { keepSelectionTo, showing } from '../lib/selection.js';
import { canWrite } from '../lib/session.js';
import { createButton } from '../lib/task_fields.js';
import { actionBar, askWithQuery, marksOf, noMatch, selectable } from '../lib/task_list.js';

/** @typedef {import('../lib/edit.js').Task} Task */
/** @typedef {{name: string, query: string}} Saved */

const pageSize = 50;
const presets = [['All', ''], ['Open', 'is:open'], ['Mine', 'assignee:@me is:open']];

/** @param {import('./index.js').Request} request */
export default async function tasksView({ query, status }) {
  const filter = { plan: query.plan, query: query.q };
  const limit = Number(query.limit) || pageSize;
  const [{ plans }, { data: list, commit, notices, mistake }, saved] = await Promise.all([
    status, askWithQuery('list', { ...filter, limit }), get('queries')]);
  /** @type {Task[]} */
  const tasks = list?.tasks ?? [];
  const sequences = list?.sorted ? [] : [{ tasks }];
  const allIds = async () => (await get('tasks', { ...filter, fields: 'id' })).map((/** @type {Task} */ task) => task.id);
  keepSelectionTo(tasks);
  return {
    title: 'Tasks',
    drawn: () => showing({ tasks, read: commit }),
    body: [
      heading('Tasks', filters(field('q', 'Filter, as in label:api sort:due', query), planMenu(query, plans)), createButton(plans, query)),
      savedQueries(saved, query.q ?? ''),
      notices.map(notice => h('p.summary', notice)),
      tasks.length > 0
        ? h('section.panel.task-list', { 'data-key': 'tasks' }, rows(list, plans, sequences[0]), list.more && more('More', { limit: limit * 4 }))
        : plans.length === 0 ? noPlans() : noMatch('tasks', query.q, mistake),
      actionBar(sequences, allIds),
    ],
  };
}

/**
 * The rows of a list, with a heading where a phase begins.
 * @param {{tasks: Task[], phases: {id: number, title: string}[]}} list
 * @param {{id: number, title: string}[]} plans
 * @param {import('../lib/arrange.js').Sequence} [sequence]
 */
function rows({ tasks, phases }, plans, sequence) {
  return tasks.map((task, i) => {
    const phase = task.phase_id !== tasks[i - 1]?.phase_id && phases?.find(each => each.id === task.phase_id);
    const plan = plans.find(each => each.id === task.plan_id);
    return [
      phase && h('h2', { 'data-key': `phase-${phase.id}` },
        plan && h('bdi.muted', plan.title), h('a', { href: href(`phase/${phase.id}`), dir: 'auto' }, phase.title)),
      selectable(task, listRow(task), sequence),
    ];
  });
}

/** @param {Task} task */
const listRow = task =>
  h('a.row', { href: href(`task/${task.id}`), 'data-item': true, 'data-key': `task-${task.id}` },
    dot(task.status), taskNumber(task.id), h('span.title', { dir: 'auto' }, task.title), h('span.marks', marksOf(task)));

/**
 * @param {Saved[]} saved
 * @param {string} q
 */
function savedQueries(saved, q) {
  const chip = (/** @type {string} */ name, /** @type {string} */ text, /** @type {string} */ title) =>
    h('a.chip', { href: amend({ q: text, limit: null }), title, dir: 'auto', 'aria-current': text === q && 'true' }, name);
  const current = saved.find(({ name }) => `@${name}` === q);
  return h('nav.chips', { 'aria-label': 'Queries' },
    presets.map(([name, text]) => chip(name, text, text)), saved.map(({ name, query }) => chip(`@${name}`, `@${name}`, query)),
    canWrite() && q !== '' && button(current ? 'Edit the query' : 'Save the query', () => saveQuery(current ?? { name: '', query: q }), { look: 'quiet' }),
    canWrite() && current && button('Delete the query', () => deleteQuery(current), { look: 'quiet' }));
}

/** @param {Saved} saved */
const saveQuery = ({ name, query }) => prompt({
  title: 'Save the query', verb: 'Save',
  fields: [{ name: 'name', label: 'Name', value: name, required: true }, { name: 'query', label: 'Query', value: query, required: true }],
  submit: async values => {
    await run('query save', values);
    location.assign(amend({ q: `@${values.name}` }));
  },
});

/** Its text goes into the filter, from where it can be saved again. @param {Saved} saved */
async function deleteQuery({ name, query }) {
  if (await act('query delete', { name })) location.replace(amend({ q: query }));
}
