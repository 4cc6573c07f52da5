// What tasks, phases and plans have in common: notes, gates, verdicts, obstacles and artifacts.

import { button, prompt, run } from './act.js';
import { namedStep } from './concerns.js';
import { h } from './dom.js';
import { output } from './output.js';
import { agent, badge, code, listPanel, row, when } from './parts.js';
import { outsideLink, prose } from './prose.js';
import { href, hrefOf } from './route.js';
import { canWrite } from './session.js';

/** A note with the line that it is about, if any. */
export const note = n => entry(n, n.place && placeLink(n));

/** A note that stands at its line already. */
export const noteInPlace = n => entry(n, null);

const placeLink = ({ task_id, place: { file, line } }) =>
  h('p.place', h('a', { href: href(`task/${task_id}/diff`) }, code(line ? `${file}:${line}` : file)));

function entry(n, place) {
  const state = n.resolved_at ? badge('resolved', n.resolved_as ?? 'resolved') : badge(n.severity, `open ${n.severity}`);
  return h('article.entry', { 'data-key': `note-${n.id}` },
    h('header', agent(n.author), h('span.muted', n.kind), n.severity ? state : null, when(n.created_at)),
    place,
    n.run ? [code(n.run.command), output({ ...n.run, output: printedIn(n) }, n.id)] : prose(n, 'body'),
    n.resolution_html && h('blockquote', agent(n.resolved_by), prose(n, 'resolution')),
    canWrite() && h('div.actions',
      n.severity && !n.resolved_at ? button('Resolve', () => resolve(n), { look: 'quiet' }) : null,
      !n.run && button('Edit', () => edit(n), { look: 'quiet' }),
      button('Delete', () => remove(n), { look: 'quiet' })));
}

/** @typedef {{id: number, body: string}} Note */

/** @param {Note} n */
const resolve = ({ id }) => prompt({
  title: `Resolve issue ${id}`,
  verb: 'Resolve',
  fields: [
    { name: 'as', label: 'How it ends', options: [['fixed', 'Fixed'], ['deferred', 'Deferred'], ['rejected', 'Rejected']] },
    { name: 'body', label: 'How it was resolved, or why not', long: true },
  ],
  submit: ({ as, body }) => run('issue resolve', { id, as, ...(body && { body }) }),
});

/** @param {Note} n */
const edit = ({ id, body }) => prompt({
  title: `Edit note ${id}`,
  verb: 'Save',
  fields: [{ name: 'body', label: 'Text', value: body, long: true, required: true }],
  submit: values => run('note update', { id, was: body, ...values }),
});

/** @param {Note} n */
const remove = ({ id }) => prompt({ title: `Delete note ${id}?`, verb: 'Delete', fields: [], submit: () => run('note delete', { id }) });

/** What a run printed, which its note's body has after the command. */
function printedIn({ body, run: { command } }) {
  const typed = `\n$ ${command}\n`;
  const at = body.indexOf(typed);
  return at < 0 ? body : body.slice(at + typed.length);
}

/** One thing that the judge found, with its step. It links to the record that it is about, unless that is this page's. */
export function obstacle(o, here) {
  const address = hrefOf(o);
  return h('div.entry.obstacle', { 'data-key': `obstacle-${o.reason}` },
    h('a', { href: address !== href(here) && address, dir: 'auto' }, o.reason), namedStep(o.fix));
}

/** @param {{url: string, number: number, state: string}} pull */
export const pullLink = pull => h('span', outsideLink(pull.url, `#${pull.number}`), ' ', badge(pull.state === 'merged' ? 'done' : 'todo', pull.state));

export const reviewsPanel = (reviews, title = 'Reviews') =>
  listPanel(title, reviews, review => h('article.entry', { 'data-key': `review-${review.round}-${review.perspective}-${review.at}` },
    h('header', badge(review.verdict), h('span.muted', `round ${review.round}`), review.perspective,
      review.commit && code(review.commit.slice(0, 7)), agent(review.by), when(review.at)),
    review.waiver && h('blockquote.waiver', `Gates waived: ${review.waiver}`),
    prose(review, 'body')));

export const gatesPanel = gates => listPanel('Gates', gates, gateEntry);

function gateOutcome({ kind, evidence, stale, waived }) {
  if (waived) return badge('stale', 'waived');
  if (!evidence) return badge('pending', kind === 'manual' ? 'not attested' : 'not run');
  return stale ? badge('stale', 'passed on another change') : badge(evidence.passed ? 'passed' : 'failed');
}

function gateEntry(gate) {
  const proof = gate.evidence;
  return h('article.entry.gate', { 'data-key': `gate-${gate.kind}-${gate.cwd}-${gate.spec}` },
    h('header', gateOutcome(gate), h('span.muted', gate.kind), gate.kind === 'manual' ? gate.spec : code(gate.spec), gate.cwd && h('span.muted', `in ${gate.cwd}`),
      proof && [agent(proof.by), when(proof.at)], canWrite() && namedStep(gate.fix)),
    proof?.statement && h('blockquote', { dir: 'auto' }, proof.statement),
    proof?.run && output(proof.run, proof.note_id, !proof.passed));
}

export const artifactsPanel = artifacts =>
  listPanel('Artifacts', artifacts, a => row(href(`artifact/${a.id}`), h('span.title', a.title), h('span.muted', `${a.type} · v${a.version}`)));
