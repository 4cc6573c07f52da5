import { ask, get } from '../lib/api.js';
import { field, filters, menu, planMenu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { number, words } from '../lib/format.js';
import { agent, badge, count, dot, empty, heading, more, noPlans, priority, taskNumber } from '../lib/parts.js';
import { amend, href } from '../lib/route.js';

const roles = ['developer', 'reviewer', 'tester', 'planner', 'commit'];
const pageSize = 30;

export default async function boardView({ query, status }) {
  const { plan, phase, role, label, agent, q } = query;
  const limit = Number(query.limit) || pageSize;
  const [{ plans }, { lanes, notices, mistake }, phases] = await Promise.all([
    status, lanesFor({ plan, phase, role, label, agent, query: q, limit }), plan && get('phases', { plan })]);
  if (plans.length === 0) return { title: 'Board', body: noPlans() };
  const shown = lanes.filter(lane => !query.lane || lane.name === query.lane);
  return {
    title: 'Board',
    body: [
      heading('Board', filters(
        field('q', 'Filter, as in label:api is:overdue', query),
        planMenu(query, plans),
        phases && menu('phase', 'Phase', query, [['', 'All phases'], ...phases.map(p => [p.id, p.title])]),
        menu('lane', 'Column', query, [['', 'All columns'], ...lanes.map(({ name }) => [name, words(name)])]),
        menu('role', 'Role', query, [['', 'All roles'], ...roles.map(name => [name, name])]),
        field('agent', 'Agent', query),
        field('label', 'Label', query))),
      notices.map(notice => h('p.summary', notice)),
      shown.some(lane => lane.total > 0)
        ? h('div.board', { class: query.lane && 'single' }, shown.map(lane => column(lane, limit)))
        : empty(mistake ?? 'No task matches.', h('a', { href: href('board') }, 'Clear the filters'), q && h('a', { href: href('search', { q }) }, 'Search descriptions and notes too')),
    ],
  };
}

/**
 * Returns the board's lanes, or what is wrong with the query: one that is still being typed must not take its field away.
 * @param {Record<string, string | number | undefined>} filter
 * @returns {Promise<{lanes: object[], notices: string[], mistake?: string}>}
 */
async function lanesFor(filter) {
  try {
    const { data, meta } = await ask('board', filter);
    return { lanes: data, notices: meta?.notices ?? [] };
  } catch (error) {
    if (error.code !== 'usage') throw error;
    return { lanes: [], notices: [], mistake: error.message };
  }
}

const column = ({ name, total, tasks }, limit) =>
  h('section.lane', { 'data-key': name, class: total === 0 && 'vacant' },
    h('h2', dot(name), h('a', { href: amend({ lane: name }) }, words(name)), count(total)),
    h('div.cards', tasks.map(card)),
    total > tasks.length && more(`${number(total - tasks.length)} more`, { limit: limit * 4 }));

const card = task =>
  h('a.card', { href: href(`task/${task.id}`), 'data-item': true, 'data-key': `task-${task.id}` },
    h('span.title', task.title),
    h('span.marks', taskNumber(task.id), priority(task), task.capped && badge('capped'), task.stale && badge('stale'),
      task.role !== 'developer' && badge('role', task.role), task.labels?.slice(0, 3).map(label => badge('label', label)),
      agent(task.claimed_by || task.assignee)));
