import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { moment, number } from '../lib/format.js';
import { agent, badge, code, command, count, crumbs, empty, facts, heading, listPanel, more, panel, priorityName, tabBar, taskNumber, taskRow, when } from '../lib/parts.js';
import { outsideLink, prose } from '../lib/prose.js';
import { artifactsPanel, gatesPanel, note, obstacle, reviewsPanel } from '../lib/records.js';
import { href } from '../lib/route.js';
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
      why.obstacles.length > 0 && panel('Between this and done', why.obstacles.map(o => obstacle(o, `task/${task.id}`))),
      landingPanel(why, task),
      panel('Description', prose(task, 'description') ?? empty('There is no description.')),
      task.acceptance ? panel('Acceptance', prose(task, 'acceptance')) : null,
      gatesPanel(gates),
      panel(['Notes', count(note_count)],
        note_count > notes.length && more(`${number(note_count - notes.length)} earlier`, { notes: limit * 5 }),
        notes.length ? notes.map(note) : empty('There are no notes yet.', command(`stint note add --task ${task.id} --body TEXT`)))),
    h('aside',
      panel('About', about(task), linked && h('a.more', { href: href('graph', { plan: plan.slug, task: task.id, finished: true }) }, 'Show in the graph')),
      changePanel(task),
      neighbours('Waits for', depends_on_detail),
      neighbours('Holds up', blocks_detail),
      reviewsPanel(task.reviews),
      artifactsPanel(artifacts),
      listPanel('Links', task.links, link => h('p.entry', badge('kind', link.kind), ' ', outsideLink(link.value, link.label || link.value)))));
}

/** What keeps a done task's change from landing. A task that has landed has no next step, and no panel. */
function landingPanel({ landing, next }, task) {
  if (task.status !== 'done' || !next) return null;
  const steps = landing ?? [{ reason: 'its phase is ready to land', fix: next }];
  return panel('Between this and its landing', steps.map(o => obstacle(o, `task/${task.id}`)));
}

/** The change that a task has handed off, until it lands. */
function changePanel({ id, work, handed_off_by }) {
  if (!work?.commit) return null;
  return panel('Change', facts(
    ['Commit', h('a', { href: href(`task/${id}/diff`) }, code(work.commit.slice(0, 12)))],
    ['Handed off', [agent(handed_off_by), when(work.at)]],
    ['Files', number(work.changes.length)],
    ['Left out', work.left_out?.map(code)]));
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
