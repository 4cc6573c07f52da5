// What tasks, phases and plans have in common: notes, gates, verdicts, obstacles and artifacts.

import { h } from './dom.js';
import { agent, badge, code, command, listPanel, row, when } from './parts.js';
import { prose } from './prose.js';
import { href, hrefOf } from './route.js';

export function note(n) {
  const state = n.resolved_at ? badge('resolved', n.resolved_as ?? 'resolved') : badge(n.severity, `open ${n.severity}`);
  return h('article.entry', { 'data-key': `note-${n.id}` },
    h('header', agent(n.author), h('span.muted', n.kind), n.severity ? state : null, when(n.created_at)),
    n.run ? [code(n.run.command), output({ ...n.run, output: printedIn(n) })] : prose(n, 'body'),
    n.resolution_html && h('blockquote', agent(n.resolved_by), prose(n, 'resolution')));
}

/** What a run printed, which its note's body has after the command. */
function printedIn({ body, run }) {
  const prompt = `\n$ ${run.command}\n`;
  const at = body.indexOf(prompt);
  return at < 0 ? body : body.slice(at + prompt.length);
}

/** One thing that the judge found, with its command. It links to the record that it is about, unless that is this page's. */
export function obstacle(o, here) {
  const address = hrefOf(o);
  return h('div.entry.obstacle', h('a', { href: address !== href(here) && address }, o.reason), o.fix ? command(o.fix) : null);
}

export const reviewsPanel = (reviews, title = 'Reviews') =>
  listPanel(title, reviews, review => h('article.entry',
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
  return h('article.entry.gate',
    h('header', gateOutcome(gate), h('span.muted', gate.kind), gate.kind === 'manual' ? gate.spec : code(gate.spec), gate.cwd && h('span.muted', `in ${gate.cwd}`),
      proof && [agent(proof.by), when(proof.at)]),
    proof?.statement && h('blockquote', proof.statement),
    proof?.run && output(proof.run, !proof.passed));
}

function output(run, open = false) {
  const outcome = `${run.timed_out ? 'timed out' : `exit ${run.exit_code}`} after ${(run.duration_ms / 1000).toFixed(1)}s`;
  return h('details.output', { open }, h('summary', outcome), h('pre', run.truncated && '…', run.output || 'It printed nothing.'));
}

export const artifactsPanel = artifacts =>
  listPanel('Artifacts', artifacts, a => row(href(`artifact/${a.id}`), h('span.title', a.title), h('span.muted', `${a.type} · v${a.version}`)));
