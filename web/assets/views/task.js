import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { moment, number } from '../lib/format.js';
import { agent, badge, code, command, count, crumbs, empty, facts, heading, listPanel, more, panel, priorityName, tabBar, taskNumber, taskRow, when } from '../lib/parts.js';
import { outsideLink, prose } from '../lib/prose.js';
import { artifactsPanel, gatesPanel, note, reviewsPanel } from '../lib/records.js';
import { href, hrefOf } from '../lib/route.js';
import { diff } from './task_diff.js';
import { history } from './task_history.js';

const tabs = {
  '': { label: 'Details', build: details },
  diff: { label: 'Diff', build: diff },
  history: { label: 'History', build: history },
};

// The siblings are left out: a phase can have thousands.
const fields = 'plan,phase,task,depends_on_detail,blocks_detail,note_count,artifacts';

export default async function taskView({ id, tab = '', query }) {
  const context = await get(`tasks/${id}`, { fields, html: true });
  const { plan, phase, task } = context;
  return {
    title: `#${task.id} ${task.title}`,
    body: [
      crumbs([`plan/${plan.slug}`, plan.title], [`phase/${phase.id}`, phase.title]),
      heading([taskNumber(task.id), task.title], badge(task.status), task.capped && badge('capped')),
      tabBar(`task/${id}`, tab, tabs),
      await (tabs[tab] ?? tabs['']).build(context, query),
    ],
  };
}

async function details({ plan, task, depends_on_detail, blocks_detail, note_count, artifacts }, query) {
  const limit = Number(query.notes) || 50;
  const [why, gates, notes] = await Promise.all([
    get(`tasks/${task.id}/why`), get(`tasks/${task.id}/gates`), get('notes', { task: task.id, limit, html: true }),
  ]);
  const linked = task.depends_on.length + task.blocks.length > 0;
  return h('div.columns',
    h('div',
      why.obstacles.length > 0 && panel('Between this and done', why.obstacles.map(o => obstacle(o, task))),
      panel('Description', prose(task, 'description') ?? empty('There is no description.')),
      task.acceptance ? panel('Acceptance', prose(task, 'acceptance')) : null,
      gatesPanel(gates),
      panel(['Notes', count(note_count)],
        note_count > notes.length && more(`${number(note_count - notes.length)} earlier`, { notes: limit * 5 }),
        notes.length ? notes.map(note) : empty('There are no notes yet.', command(`stint note add --task ${task.id} --body TEXT`)))),
    h('aside',
      panel('About', about(task), linked && h('a.more', { href: href('graph', { plan: plan.slug, task: task.id, finished: true }) }, 'Show in the graph')),
      neighbours('Waits for', depends_on_detail),
      neighbours('Holds up', blocks_detail),
      reviewsPanel(task.reviews),
      artifactsPanel(artifacts),
      listPanel('Links', task.links, link => h('p.entry', badge('kind', link.kind), ' ', outsideLink(link.value, link.label || link.value)))));
}

function obstacle(o, task) {
  const elsewhere = o.task_id !== task.id && hrefOf(o);
  return h('div.entry.obstacle', h('a', { href: elsewhere }, o.reason), o.fix ? command(o.fix) : null);
}

const neighbours = (title, tasks) => tasks.length > 0 && panel([title, count(tasks.length)], h('div.bounded', tasks.map(taskRow)));

const about = task => facts(
  ['Role', task.role],
  ['Priority', priorityName(task)],
  [task.status === 'done' ? 'Done by' : 'Holder', agent(task.claimed_by)],
  ['Claimed', task.claimed_at && when(task.claimed_at)],
  ['Last seen', task.status === 'in_progress' && task.heartbeat_at && when(task.heartbeat_at)],
  ['Assignee', agent(task.assignee)],
  ['Reviewed by', agent(task.reviewed_by)],
  ['Deferred to', task.defer_until && moment(task.defer_until)],
  ['Found in', task.found_in && h('a', { href: href(`task/${task.found_in}`) }, `#${task.found_in}`)],
  ['Labels', task.labels.map(label => h('a', { href: href('board', { label }) }, badge('label', label)))],
  ['Scope', task.scope.map(code)],
  ['Locks', task.locks.map(code)],
  ['Skills', task.skills.map(code)],
  ['Docs', task.docs.map(code)],
  ['Changelog', task.changelog],
  ['Key', task.key && code(task.key)],
  ['Created', when(task.created_at)],
  ['Updated', when(task.updated_at)]);
