import { button } from '../lib/act.js';
import { ask, get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';
import { agent, badge, code, command, count, crumbs, empty, facts, heading, listPanel, more, panel, tabBar, taskNumber, when } from '../lib/parts.js';
import { outsideLink, prose } from '../lib/prose.js';
import { artifactsPanel, gatesPanel, note, obstacle, reviewsPanel } from '../lib/records.js';
import { href, hrefOf } from '../lib/route.js';
import { canWrite } from '../lib/session.js';
import { awaitsVerdict, verdictPanel } from './diff_verdict.js';
import { about, editOthers, relatives } from './task_about.js';
import { diff } from './task_diff.js';
import { endings, noteEditor, textEditor } from './task_editors.js';
import { history } from './task_history.js';

const tabs = {
  '': { label: 'Details', build: details },
  diff: { label: 'Diff', build: diff },
  history: { label: 'History', build: history },
};

// The siblings are left out: a phase can have thousands.
const fields = 'plan,phase,task,depends_on_detail,blocks_detail,note_count,artifacts';

export default async function taskView({ id, tab = '', query }) {
  const { data: context, commit } = await ask(`tasks/${id}`, { fields, html: true });
  const { plan, phase, task } = context;
  const target = { ids: [task.id], tasks: [task], read: commit };
  const title = tab ? {} : textEditor(task, 'title', target);
  return {
    title: `#${task.id} ${task.title}`,
    body: [
      crumbs([`plan/${plan.slug}`, plan.title], [`phase/${phase.id}`, phase.title]),
      heading([taskNumber(task.id), h('bdi', task.title)], badge(task.status), task.capped && badge('capped'),
        title.opener, !tab && endings(target, plan)),
      title.form,
      tabBar(`task/${id}`, tab, tabs),
      await (tabs[tab] ?? tabs['']).build({ ...context, target }, query),
    ],
  };
}

async function details({ plan, phase, task, depends_on_detail, blocks_detail, note_count, artifacts, target }, query) {
  const limit = Number(query.notes) || 50;
  const [why, gates, notes, kin] = await Promise.all([
    get(`tasks/${task.id}/why`), get(`tasks/${task.id}/gates`), get('notes', { task: task.id, limit, html: true }), kinOf(task),
  ]);
  const linked = task.depends_on.length + task.blocks.length > 0;
  const newNote = noteEditor(task);
  return h('div.columns', { 'data-key': 'details' },
    h('div',
      await standingPanel(task, why.obstacles),
      landingPanel(why, task),
      textPanel('Description', task, 'description', target),
      (task.acceptance !== '' || canWrite()) && textPanel('Acceptance', task, 'acceptance', target),
      gatesPanel(gates),
      panel(['Notes', count(note_count), newNote.opener],
        note_count > notes.length && more(`${number(note_count - notes.length)} earlier`, { notes: limit * 5 }),
        notes.map(note),
        newNote.form ?? (note_count === 0 && empty('There are no notes yet.', !canWrite() && command(`stint note add --task ${task.id} --body TEXT`))))),
    h('aside',
      panel(['About', canWrite() && button('Other fields', () => editOthers(task, target), { look: 'quiet' })], about(task, phase, target),
        linked && h('a.more', { href: href('graph', { plan: plan.slug, task: task.id, finished: true }) }, 'Show in the graph')),
      changePanel(task),
      relatives({ waitsFor: depends_on_detail, holdsUp: blocks_detail, ...kin }, target),
      reviewsPanel(task.reviews),
      artifactsPanel(artifacts),
      listPanel('Links', task.links, link => h('p.entry', badge('kind', link.kind), ' ', outsideLink(link.value, link.label || link.value)))));
}

/** What stands between a task and done. A verdict on a change is given where the change can be read. */
function standingPanel(task, obstacles) {
  const here = `task/${task.id}`;
  if (awaitsVerdict(task) && !task.work?.commit) return verdictPanel(task, undefined, obstacles);
  const review = o => h('div.entry.obstacle', { 'data-key': 'review' },
    h('span', o.reason), h('a.button.primary', { href: href(`${here}/diff`) }, 'Review the change'));
  // Until the hand-off the task's own steps come in order, so only the first can be taken.
  const isOpen = (o, i) => i === 0 || awaitsVerdict(task) || o.note_id || hrefOf(o) && hrefOf(o) !== href(here);
  const show = (o, i) => (awaitsVerdict(task) && o.kind === 'review' ? review(o) : obstacle({ ...o, fix: isOpen(o, i) && o.fix }, here));
  return obstacles.length > 0 && panel('Between this and done', obstacles.map(show));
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

/** One of a task's texts, or the form that edits it. */
function textPanel(title, task, field, target) {
  const { opener, form } = textEditor(task, field, target);
  return panel([title, opener], form ?? prose(task, field) ?? h('p.entry.muted', `There is no ${field}.`));
}

/** The most values that a query takes. */
const mostValues = 256;

/** The rows of a task's parent, its children and the tasks that are related to it. */
async function kinOf(task) {
  const rows = async ids => (ids?.length ? get('tasks', { query: `id:${ids.slice(0, mostValues)}` }) : []);
  const [parent, children, related] = await Promise.all([
    rows(task.parent && [task.parent]), task.children?.length ? get('tasks', { query: `parent:${task.id}` }) : [], rows(task.related)]);
  return { parent, children, related };
}
