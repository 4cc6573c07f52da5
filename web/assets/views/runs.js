// The runs and their agents. Much of this is not in the store, so the view asks again every second.

import { act, button, prompt, run as runCommand, submitOnControlEnter } from '../lib/act.js';
import { get, Refusal } from '../lib/api.js';
import { now } from '../lib/clock.js';
import { find, findAll, h } from '../lib/dom.js';
import { duration, moment, number, words } from '../lib/format.js';
import { agent, badge, command, count, dot, empty, heading, more, progress, taskNumber, when } from '../lib/parts.js';
import { prose } from '../lib/prose.js';
import { redraw } from '../lib/redraw.js';
import { amend, currentRoute, href, hrefOf } from '../lib/route.js';
import { canWrite } from '../lib/session.js';
import { step } from '../lib/steps.js';
import { keepTranscriptPlace, readTranscript, transcript } from './runs_transcript.js';

/** @typedef {{plan_id?: number, phase_id?: number, task_id?: number, perspective?: string}} Subject */
/** @typedef {{input_tokens: number, output_tokens: number, cost_usd: number, duration_ms: number}} Cost */
/** @typedef {{id: number, task_id: number, title: string, author: string, created_at: string, fix: string}} Question */
/** @typedef {Subject & {do: string, title: string, since: string}} Step */

/**
 * @typedef {Cost & {uid: string, on: Subject, title: string, role: string, client: string, model?: string, started_at: string,
 *   ending?: string, result?: string, detail?: string, stopping?: boolean}} Attempt
 */

/**
 * A survey.Run.
 * @typedef {object} Run
 * @property {string} team
 * @property {{id: number, slug: string, title: string}} plan
 * @property {number} [task_id]
 * @property {string} state
 * @property {boolean} alive
 * @property {string} [heard_at]
 * @property {string} [started_at]
 * @property {string} [paused_until]
 * @property {Record<string, number>} tasks
 * @property {Cost & {budget_usd?: number, max_tokens?: number}} [spending]
 * @property {Question[]} questions
 * @property {(Subject & {reason: string, fix?: string})[]} needs
 * @property {Step[]} steps
 * @property {Attempt[]} agents
 * @property {Attempt[]} finished
 * @property {boolean} more
 */

const pollInterval = 1000;
/** While no run is under way, only one turn in this many asks. */
const idleTurns = 5;

/** The tone of each state and result that has one. @type {Record<string, string>} */
const tones = {
  running: 'in_progress', waiting: 'stale', paused: 'stale', stopping: 'stale', needs_person: 'stale', over_budget: 'stale',
  asked: 'stale', killed: 'failed', failed: 'failed', landed: 'done', in_review: 'review', handed_off: 'review', planned: 'review',
  approved: 'approved', rejected: 'rejected', gate_failed: 'failed', no_change: 'failed', unfit: 'failed', no_verdict: 'failed',
};

/** @type {Record<string, string>} */
const stateNames = { elsewhere: 'in another clone', needs_person: 'ended for a person' };

/** The last answer that was drawn. @type {Run[]} */
let shown = [];
let polling = false;

/** @returns {Promise<Run[]>} */
function fetchRuns() {
  const { limit, attempt, task } = currentRoute().query;
  return get('runs', { limit, attempt, task, html: 1 });
}

/**
 * @param {import('./index.js').Request} request
 * @returns {Promise<import('./index.js').Page>}
 */
export default async function runs({ query }) {
  if (query.at) return { title: 'Runs', body: empty('Runs are shown only in the present.') };
  const all = await fetchRuns();
  const body = all.length ? [heading('Runs'), all.map(runPanel)] : noRuns();
  const drawn = () => {
    shown = all;
    keepTranscriptPlace();
    poll();
  };
  return { title: 'Runs', body, drawn };
}

const noRuns = () => empty('There has been no run here.', ['Start one with ', command('stint run --goal "…" --serve')]);

/** Keeps the view fresh for as long as it is the page. */
async function poll() {
  if (polling) return;
  polling = true;
  for (let turn = 1; currentRoute().view === 'runs' && !currentRoute().query.at; turn++) {
    await new Promise(resolve => setTimeout(resolve, pollInterval));
    const due = turn % idleTurns === 0 || shown.some(run => run.alive || run.agents.length > 0);
    if (due && !document.hidden) await refresh().catch(error => error instanceof Refusal || reportError(error));
  }
  polling = false;
}

async function refresh() {
  const [all] = await Promise.all([fetchRuns(), readTranscript()]);
  if (JSON.stringify(all) !== JSON.stringify(shown)) await redraw();
  for (const clock of findAll('[data-since]')) clock.textContent = elapsed(clock.dataset.since);
}

/** @param {string} since */
const elapsed = since => duration(now() - Date.parse(since));

/** @param {string} since */
const clock = since => h('span.took', { 'data-since': since }, elapsed(since));

/** @param {number} usd */
const dollars = usd => `$${usd.toFixed(2)}`;

/** @param {Cost} cost */
const tokensOf = cost => cost.input_tokens + cost.output_tokens;

const compact = new Intl.NumberFormat(undefined, { notation: 'compact' });

/**
 * @param {string} name
 * @param {string} [label]
 */
const toned = (name, label = words(name)) => badge(tones[name] ?? 'todo', label);

/** @param {Run} run */
function runPanel(run) {
  const waits = [run.questions.map(question), run.needs.map(need)].flat();
  const earlier = run.more && more('Earlier attempts', { limit: Math.max(run.finished.length, 8) * 5 });
  return h('section.panel.run', { 'data-key': `run-${run.team}-${run.plan.id}` },
    runHeader(run),
    figures(run),
    waits.length > 0 && h('div.waits', { 'data-key': 'waits' }, h('h3', 'Needs you', count(waits.length)), waits),
    run.agents.length + run.steps.length > 0 && h('div.at-work', { 'data-key': 'at-work' },
      h('h3', 'At work', count(run.agents.length + run.steps.length)), run.agents.map(a => attempt(a, run)), run.steps.map(stepRow)),
    run.finished.length > 0 && h('div.finished', { 'data-key': 'finished' },
      h('h3', 'Finished'), run.finished.map(a => attempt(a, run)), earlier));
}

/** @param {Run} run */
function runHeader(run) {
  const { plan, state } = run;
  const scope = run.task_id ? `--task ${run.task_id}` : `--plan ${plan.slug}`;
  const unfinished = !run.alive && !['elsewhere', 'landed'].includes(state);
  return h('header',
    h('h2', h('a', { href: href(`plan/${plan.slug}`), dir: 'auto' }, plan.title)),
    run.task_id && taskNumber(run.task_id),
    toned(state, stateNames[state]),
    state === 'paused' && h('span.muted', `until ${moment(run.paused_until)}`),
    h('span.muted.since', run.heard_at ? [run.team, ', heard ', when(run.heard_at)] : ['started ', when(run.started_at)]),
    run.alive && state !== 'stopping' && (canWrite() ? button('Stop the run', () => stopRun(run), { look: 'danger' })
      : command(`stint run stop --plan ${plan.slug}`)),
    unfinished && command(`stint run ${scope}`));
}

/** @param {Run} run */
const stopRun = ({ plan }) => prompt({
  title: `Stop the run of ${plan.title}?`, verb: 'Stop', fields: [],
  intro: h('p', 'Its agents end and keep their trees, and gates and landings finish. Only a terminal can start it again.'),
  submit: () => runCommand('run stop', { plan: plan.slug }),
});

/** @param {Run} run */
function figures({ tasks, spending }) {
  return h('div.figures', progress(tasks), spending && [
    h('span.spent', h('strong', dollars(spending.cost_usd)), spending.budget_usd && ` of ${dollars(spending.budget_usd)}`),
    h('span.spent', h('strong', number(tokensOf(spending))), spending.max_tokens && ` of ${number(spending.max_tokens)}`, ' tokens')]);
}

/** @param {Question} q */
function question(q) {
  return h('article.entry.question', { 'data-key': `note-${q.id}` },
    h('header', taskNumber(q.task_id), h('a.title', { href: hrefOf(q), dir: 'auto', 'data-item': true }, q.title),
      agent(q.author.split('@run-')[0]), when(q.created_at)),
    prose(q, 'body'),
    canWrite() ? answerForm(q) : command(q.fix));
}

/** @param {Question} q */
function answerForm({ id, task_id }) {
  /** @param {Event} event */
  const submit = event => {
    event.preventDefault();
    const { value } = /** @type {HTMLTextAreaElement} */ (find('textarea', /** @type {Element} */ (event.currentTarget)));
    return act('issue resolve', { id, body: value }, `Task ${task_id} has its answer.`);
  };
  return h('form.answer', { on: { submit, keydown: submitOnControlEnter } },
    h('textarea', { rows: 1, required: true, dir: 'auto', placeholder: 'Your answer', 'aria-label': `Answer for task ${task_id}` }),
    h('button.button.primary', 'Answer'));
}

/** @param {Run['needs'][number]} n */
const need = n => h('div.entry.obstacle', { 'data-key': `need-${n.reason}` },
  h('a', { href: hrefOf(n), dir: 'auto', 'data-item': true }, n.reason), step(n.fix));

/** @param {Subject} on */
const subjectLink = on => h('a.id', { href: hrefOf(on) }, on.task_id ? `#${on.task_id}` : on.phase_id ? 'phase' : 'plan');

/** @param {Step} s */
const stepRow = s => h('div.attempt', { 'data-key': `step-${s.plan_id}-${s.phase_id}-${s.task_id}-${s.perspective}` },
  h('div.line', dot('todo'), subjectLink(s), h('span.title', { dir: 'auto' }, s.title),
    h('span.about', h('span.role', words(s.do)), h('span.client'), clock(s.since), h('span.tokens'), h('span.cost')), h('span.end')));

/**
 * @param {Attempt} a
 * @param {Run} run
 */
function attempt(a, run) {
  const local = run.state !== 'elsewhere';
  const open = local && currentRoute().query.attempt === a.uid;
  const toggle = amend(open ? { attempt: null, task: null } : { attempt: a.uid, task: a.on.task_id });
  const opener = local ? { href: toggle, 'aria-expanded': String(open), title: 'The transcript' } : { href: hrefOf(a.on) };
  return h('div.attempt', { 'data-key': `attempt-${a.uid}`, 'data-record': true },
    h('div.line', dot(a.ending ? tones[a.result] ?? 'todo' : 'in_progress'), subjectLink(a.on),
      h('a.title', { ...opener, dir: 'auto', 'data-item': true }, a.title), about(a), h('span.end', ending(a, run))),
    a.detail && h('p.why', { dir: 'auto', class: open && 'whole' }, a.detail),
    open && transcript(a.uid, logCommand(a.on, run)));
}

/** @param {Attempt} a */
function about(a) {
  const client = [a.client, a.model].filter(Boolean).join(' · ');
  const role = [a.role, a.on.perspective].filter(Boolean).join(' · ');
  return h('span.about', h('span.role', { title: role }, role), h('span.client', { title: client }, client),
    a.ending ? h('span.took', { title: moment(a.started_at) }, duration(a.duration_ms)) : clock(a.started_at),
    h('span.tokens', tokensOf(a) > 0 && `${compact.format(tokensOf(a))} tokens`), h('span.cost', a.cost_usd > 0 && dollars(a.cost_usd)));
}

/**
 * What came of an attempt, or else the way to stop it.
 * @param {Attempt} a
 * @param {Run} run
 */
function ending(a, run) {
  if (a.ending) return toned(a.result && a.result !== 'unjudged' ? a.result : a.ending);
  if (a.stopping) return toned('stopping');
  const task = a.on.task_id;
  return run.alive && task && canWrite() ? button('Stop', () => act('run stop', { task }), { hotkey: 'x' }) : null;
}

/**
 * @param {Subject} on
 * @param {Run} run
 */
function logCommand({ task_id, phase_id }, { plan }) {
  if (task_id) return `stint run log --task ${task_id}`;
  return phase_id ? `stint run log --phase ${phase_id}` : `stint run log --plan ${plan.slug}`;
}
