import { ask } from '../lib/api.js';
import { legend, timeScale, timeTicks } from '../lib/axis.js';
import { filters, menu, planMenu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { duration, moment, plural, words } from '../lib/format.js';
import { command, empty, heading } from '../lib/parts.js';
import { href } from '../lib/route.js';

const windows = [['', 'All time'], ['1h', 'Last hour'], ['6h', 'Last 6 hours'], ['24h', 'Last day'], ['168h', 'Last week']];
const trackHeight = 24;

export default async function timelineView({ query, status }) {
  const [{ plans }, { data, meta }] = await Promise.all([status, ask('timeline', { plan: query.plan, window: query.window })]);
  return {
    title: 'Timeline',
    body: [
      heading('Who held what', filters(planMenu(query, plans), menu('window', 'Period', query, windows))),
      data.length ? chart(data, query.window, meta?.truncated) : empty('Nobody held a task in this time.', ['An agent takes one with ', command('stint task next')]),
    ],
  };
}

function chart(data, window, truncated) {
  const now = Date.now();
  const holds = data.map(hold => ({ ...hold, start: Date.parse(hold.from), end: hold.to ? Date.parse(hold.to) : now }));
  // A list that was cut short is complete only from the end of its last hold on.
  const start = Math.max(...[Math.min(...holds.map(hold => hold.start)), window && now - parseInt(window) * 3_600_000, truncated && holds.at(-1).to && holds.at(-1).end].filter(Boolean));
  const scale = timeScale(start, Math.max(...holds.map(hold => hold.end)));
  const agents = [...Map.groupBy(holds, hold => hold.agent)].sort(([a], [b]) => a.localeCompare(b, undefined, { numeric: true }));
  return [
    h('section.panel', h('div.timeline', timeTicks(scale), agents.map(([name, own]) => agentRow(name, own, scale)))),
    legend(['in_progress', 'in progress'], ['review', 'in review'], ['blocked', 'blocked'], ['lost', 'released or reclaimed']),
    truncated && h('p.muted', `These are the latest ${plural(data.length, 'hold')}.`),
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
  const width = scale(hold.end) - scale(hold.start);
  const ending = hold.to ? `, then ${words(hold.outcome ?? 'claimed again')}` : ' so far';
  const title = `#${hold.task_id} ${hold.title}\n${words(hold.status)} from ${moment(hold.start)} for ${duration(hold.end - hold.start)}${ending}`;
  return h('a.hold', {
    href: href(`task/${hold.task_id}`), title, 'aria-label': title, 'data-item': true, class: [hold.status, lost && 'lost'],
    style: { left: `${scale(hold.start)}%`, width: `${width}%`, top: `${top}px` },
  }, hold.status === 'in_progress' && h('span', `#${hold.task_id} ${hold.title}`));
}
