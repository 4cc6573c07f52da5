import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { number, plural } from '../lib/format.js';
import { agent, code, command, count, empty, listPanel, more, panel, row, taskNumber } from '../lib/parts.js';
import { href } from '../lib/route.js';

export async function changelog(plan) {
  const { sections, unfinished } = await get(`plans/${plan.id}/changelog`);
  if (sections.length === 0) return empty('No finished task has a changelog line.', command('stint task update ID --changelog "fixed: …"'));
  return [
    sections.map(({ name, entries }) =>
      listPanel(name[0].toUpperCase() + name.slice(1), entries, entry => row(href(`task/${entry.task_id}`), h('span.title.wrap', entry.text), taskNumber(entry.task_id)))),
    unfinished > 0 && h('p.muted', `Not included: ${plural(unfinished, 'unfinished task')}.`),
  ];
}

export async function changeMap(plan, query) {
  const { change_map: map } = await get(`plans/${plan.id}/changelog`);
  const unmeasured = listPanel('Commits that this clone lacks', map.unmeasured, ({ task_id, commit }) => row(href(`task/${task_id}`), taskNumber(task_id), code(commit)));
  if (!map.commits) return [empty('No commit is linked to this plan’s tasks yet.', ['Landing a phase links one: ', command('stint phase land ID')]), unmeasured];
  const limit = Number(query.limit) || 30;
  const byPath = change => [null, filePath(change.path), change.from && h('span.muted', { title: `from ${change.from}` }, 'renamed'),
    h('span.muted', plural(change.task_ids.length, 'task'))];
  const byTask = change => [href(`task/${change.task_id}`), taskNumber(change.task_id), h('span.title', change.title), agent(change.agent)];
  return [
    h('p', `${plural(map.commits, 'commit')} changed ${plural(map.files.length, 'file')}: `, lineCounts(map)),
    h('div.columns.even',
      h('div', changesPanel('Hotspots', map.hotspots, limit, byPath), changesPanel('By task', largestFirst(map.tasks), limit, byTask)),
      h('div', changesPanel('By directory', largestFirst(map.directories), limit, byPath), changesPanel('By file', largestFirst(map.files), limit, byPath))),
    unmeasured,
  ];
}

export const lineCounts = ({ additions, deletions }) => h('span.lines', h('ins', `+${number(additions)}`), ' ', h('del', `−${number(deletions)}`));

/** A path in a row. Where room is short, it is the directories that are cut. @param {string} path */
export function filePath(path) {
  const cut = path.lastIndexOf('/') + 1;
  return h('span.file-path', { title: path }, cut > 0 && h('span.directory', path.slice(0, cut)), h('span.name', path.slice(cut)));
}

const size = change => change.additions + change.deletions;

const largestFirst = changes => changes.toSorted((a, b) => size(b) - size(a));

function changesPanel(title, changes, limit, describe) {
  if (changes.length === 0) return null;
  const most = changes.reduce((n, change) => Math.max(n, size(change)), 1);
  const share = n => ({ style: { width: `${(100 * n) / most}%` } });
  const drawRow = change => {
    const drawn = row(...describe(change), change.binary ? h('span.lines', 'binary') : lineCounts(change),
      h('span.bar.short', h('span.added', share(change.additions)), h('span.removed', share(change.deletions))));
    drawn.dataset.key ??= `path-${change.path}`;
    return drawn;
  };
  return panel([title, count(changes.length)],
    changes.slice(0, limit).map(drawRow),
    changes.length > limit && more(`${number(changes.length - limit)} more`, { limit: limit * 10 }));
}
