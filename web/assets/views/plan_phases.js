// A plan's phases: first those that hold things up, and the finished ones out of the way.

import { h } from '../lib/dom.js';
import { number, plural } from '../lib/format.js';
import { badge, command, count, dot, empty, more, panel, progress } from '../lib/parts.js';
import { href } from '../lib/route.js';

/**
 * @typedef {object} Phase
 * @property {number} id
 * @property {string} title
 * @property {string} status
 * @property {Record<string, number>} task_counts_by_status
 * @property {string} [needs] what it waits for a person to do
 * @property {string} [blocker]
 * @property {number} [ready]
 * @property {number} [holds_up] how many tasks of other phases wait for it
 * @property {number[]} [waits_for]
 */

/** So many phases are read at a glance, and need no sorting out. */
const fewPhases = 12;

/** @type {Record<string, [string, string]>} */
const needs = { capped: ['capped', 'capped'], review: ['review', 'review'], phase: ['held', 'not closed'], land: ['ready', 'to land'] };

/** @param {Phase} phase */
const isStopped = phase => Boolean(phase.blocker || phase.needs || phase.task_counts_by_status.blocked);

/** Whether nothing in it can move before another phase does. @param {Phase} phase */
const onlyWaits = ({ waits_for, ready, task_counts_by_status: counts }) => waits_for && ready + counts.in_progress + counts.review === 0;

/** @param {Phase} phase */
function isFinished(phase) {
  const { todo, in_progress, review } = phase.task_counts_by_status;
  return phase.status === 'done' && !isStopped(phase) && todo + in_progress + review === 0;
}

/**
 * Says why a phase is where it is.
 * @param {Phase} phase
 * @param {Map<number, Phase>} phases
 */
function why({ blocker, ready, holds_up, waits_for: [first, ...others] = [], task_counts_by_status: counts }, phases) {
  const awaited = first && `waits for ${phases.get(first)?.title ?? `phase ${first}`}`;
  return [
    blocker && `held by: ${blocker}`,
    holds_up && `holds up ${plural(holds_up, 'task')}`,
    counts.blocked && `${number(counts.blocked)} blocked`,
    counts.in_progress && `${number(counts.in_progress)} in progress`,
    counts.review && `${number(counts.review)} in review`,
    ready && `${number(ready)} ready`,
    others.length ? `${awaited} and ${number(others.length)} more` : awaited,
  ].filter(Boolean).join(' · ');
}

/**
 * @param {Phase} phase
 * @param {Map<number, Phase>} phases
 */
function phaseRow(phase, phases) {
  const reason = why(phase, phases);
  return h('a.row.phase-row', { href: href(`phase/${phase.id}`), 'data-item': true, 'data-key': `phase-${phase.id}` },
    dot(phase.blocker ? 'blocked' : phase.status), h('span.title', { dir: 'auto' }, phase.title), phase.needs && badge(...needs[phase.needs]),
    reason ? h('span.why', { title: reason }, reason) : null,
    progress(phase.task_counts_by_status, phase.status !== 'done' || Boolean(phase.blocker)));
}

/**
 * @param {{slug: string, phases: Phase[]}} plan
 * @param {Partial<Phase>[]} lines what its standing says of each phase
 * @param {Record<string, string>} query
 */
export function phasePanels(plan, lines, query) {
  if (plan.phases.length === 0) {
    return panel('Phases', empty('This plan has no phases yet.', command(`stint phase create --plan ${plan.slug} --title TITLE`)));
  }
  const standings = new Map(lines.map(line => [line.id, line]));
  const all = plan.phases.map(phase => ({ ...phase, ...standings.get(phase.id) }));
  const phases = new Map(all.map(phase => [phase.id, phase]));
  /** @type {(title: string, list: Phase[], name: string, first: number) => unknown} */
  const section = (title, list, name, first) => {
    const limit = Number(query[name]) || first;
    return list.length > 0 && panel([title, count(list.length)], list.slice(0, limit).map(phase => phaseRow(phase, phases)),
      list.length > limit && more(`${number(list.length - limit)} more`, { [name]: Math.max(limit * 5, 200) }));
  };
  if (all.length <= fewPhases) return section('Phases', all, 'limit', fewPhases);
  const holding = all.filter(phase => isStopped(phase) || phase.holds_up > 0 && !onlyWaits(phase))
    .sort((a, b) => Number(isStopped(b)) - Number(isStopped(a)) || b.holds_up - a.holds_up);
  return [
    section('Holding things up', holding, 'holding', 6),
    section('Open phases', all.filter(phase => !isFinished(phase)), 'limit', 25),
    section('Finished phases', all.filter(isFinished).reverse(), 'finished', 3),
  ];
}
