import { ask } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { agent, badge, code, more, when } from '../lib/parts.js';
import { atCommit, href } from '../lib/route.js';

export async function history({ task }, query) {
  const limit = Number(query.limit) || 200;
  const { data, meta } = await ask(`tasks/${task.id}/events`, { limit });
  return h('section.panel.history', folded(data.toReversed()).map(event => entry(event, task)), meta?.truncated && more('Earlier', { limit: limit * 5 }));
}

/** Keeps the first of a run of like events, such as heartbeats, and counts them. */
function folded(events) {
  const runs = [];
  for (const event of events) {
    const last = runs.at(-1);
    if (last && ['kind', 'payload', 'actor'].every(field => last[field] === event[field])) last.times++;
    else runs.push({ ...event, times: 1 });
  }
  return runs;
}

const entry = (event, task) =>
  h('a.row', {
    href: href(`task/${task.id}`, atCommit(event.commit)), title: 'See the task as it was then', 'data-item': true, 'data-key': `event-${event.id}`,
  }, agent(event.actor), h('span.title', describe(event), event.times > 1 && ` × ${event.times}`), code(event.commit.slice(0, 7)), when(event.at));

function describe({ kind, payload }) {
  const [, from, to] = payload.match(/^(\w+)->(\w+)$/) ?? [];
  const [, noun, id] = payload.match(/^(\w+):(\d+)$/) ?? [];
  if (noun === 'requirement') return kind === 'status_changed' ? 'reopened, since its requirement changed' : 'its requirement changed';
  if (kind === 'status_changed') return to ? [badge(from), ' → ', badge(to)] : 'reopened';
  if (kind === 'updated' && payload === 'heartbeat') return 'heartbeat';
  if (kind === 'updated' && payload.startsWith('verify:')) return 'ran its checks';
  if (kind === 'updated' && noun) return `${words(noun)} ${id}`;
  return [words(kind), ' ', h('bdi.muted', payload)];
}
