import { ask } from '../lib/api.js';
import { legend, timeScale, timeTicks } from '../lib/axis.js';
import { now } from '../lib/clock.js';
import { filters, menu, planMenu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { duration, isolate, moment, plural, words } from '../lib/format.js';
import { command, empty, heading } from '../lib/parts.js';
import { amend, href } from '../lib/route.js';

const windows = [['', 'All time'], ['1h', 'Last hour'], ['6h', 'Last 6 hours'], ['24h', 'Last day'], ['168h', 'Last week']];
const trackHeight = 24;

/** @param {import('./index.js').Request} request */
export default async function timelineView({ query, status }) {
  const { plan, window, until, limit } = query;
  const [{ plans }, { data, meta }] = await Promise.all([status, ask('timeline', { plan, window, until, limit })]);
  const end = Math.min(Date.parse(until) || Infinity, now());
  const holds = data.map(hold => ({ ...hold, start: Date.parse(hold.from), end: hold.to ? Date.parse(hold.to) : now() }));
  // A list that was cut short is complete only from the end of its last hold on.
  const cut = meta?.truncated && holds.at(-1).to && holds.at(-1).end < end ? holds.at(-1) : null;
  const start = Math.max(cut?.end ?? 0, window ? end - parseInt(window) * 3_600_000 : 0);
  return {
    title: 'Timeline',
    body: [
      heading('Who held what', filters(planMenu(query, plans), menu('window', 'Period', query, windows))),
      (meta?.truncated || until) && h('p.summary.pages',
        h('span', until ? `${plural(holds.length, 'hold')} up to ${moment(end)}` : `The latest ${plural(holds.length, 'hold')}`),
        meta?.truncated && olderLink(cut, holds.length),
        until && h('a', { href: amend({ until: null, limit: null }), 'data-key': 'latest' }, 'Latest work')),
      holds.length ? chart(holds, start, end) : empty('Nobody held a task in this time.', ['An agent takes one with ', command('stint task next')]),
    ],
  };
}

/**
 * The page before this one ends where this one is cut. If all its holds were under way at once, only more of them lead further.
 * @param {{to: string} | null} cut
 * @param {number} shown
 */
const olderLink = (cut, shown) => h('a', { href: amend(cut ? { until: cut.to } : { limit: shown * 2 }), 'data-key': 'older' }, 'Older work');

/** Draws as much of the time from start to end as has any holds. */
function chart(holds, start, end) {
  const scale = timeScale(Math.max(start, Math.min(...holds.map(hold => hold.start))), Math.min(end, Math.max(...holds.map(hold => hold.end))));
  const agents = [...Map.groupBy(holds, hold => hold.agent)].sort(([a], [b]) => a.localeCompare(b, undefined, { numeric: true }));
  return [
    h('section.panel', h('div.timeline', timeTicks(scale), agents.map(([name, own]) => agentRow(name, own, scale)))),
    legend(['in_progress', 'in progress'], ['review', 'in review'], ['blocked', 'blocked'], ['lost', 'released or reclaimed']),
  ];
}

function agentRow(name, holds, scale) {
  const trackEnds = [];
  const bars = holds.sort((a, b) => Number(b.status === 'in_progress') - Number(a.status === 'in_progress') || a.start - b.start).map(hold => {
    const waits = hold.status !== 'in_progress';
    let track = trackEnds.findIndex(last => last.waits === waits && last.end <= hold.start);
    if (track < 0) track = trackEnds.length;
    trackEnds[track] = { waits, end: hold.end };
    return { hold, track };
  });
  // Waiting takes a thin track beneath the work, since an agent goes on to its next task meanwhile.
  const tops = trackEnds.reduce((list, { waits }) => [...list, list.at(-1) + (waits ? trackHeight / 3 : trackHeight)], [0]);
  return h('div.holder', { 'data-key': name },
    h('a.name', { href: href('board', { agent: name }), title: name }, name),
    h('div.tracks', { style: { height: `${tops.at(-1)}px` } }, bars.map(({ hold, track }) => bar(hold, scale, tops[track]))));
}

function bar(hold, scale, top) {
  const lost = hold.outcome === 'released' || hold.outcome === 'reclaimed';
  const width = Math.min(scale(hold.end), 100) - scale(hold.start);
  const ending = hold.to ? `, then ${words(hold.outcome ?? 'claimed again')}` : ' so far';
  const span = `${words(hold.status)} from ${moment(hold.start)} for ${duration(hold.end - hold.start)}${ending}`;
  const title = `#${hold.task_id} ${isolate(hold.title)}\n${span}`;
  return h('a.hold', {
    href: href(`task/${hold.task_id}`), title, 'aria-label': title, 'data-item': true, class: [hold.status, lost && 'lost'],
    'data-key': `hold-${hold.task_id}-${hold.from}`, style: { left: `${scale(hold.start)}%`, width: `${width}%`, top: `${top}px` },
  }, hold.status === 'in_progress' && h('span', `#${hold.task_id} `, h('span.title', hold.title)));
}
