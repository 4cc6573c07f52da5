import { ask } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural, sum } from '../lib/format.js';
import { code, command, empty, more } from '../lib/parts.js';
import { lineCounts } from './plan_changes.js';

export async function diff({ task }, query) {
  try {
    return patch(await ask(`tasks/${task.id}/diff`, { bytes: query.bytes }));
  } catch (error) {
    if (!error.code) throw error;
    return empty('There is no diff to show.', error.message, error.hint && command(error.hint));
  }
}

function patch({ data: { source, commit, files, diff: text }, meta }) {
  const totals = { additions: sum(files.map(f => f.added)), deletions: sum(files.map(f => f.deleted)) };
  return [
    h('p.summary', `${source === 'landed' ? 'Landed in' : 'Handed off as'} `, code(commit.slice(0, 10)), `: ${plural(files.length, 'file')}, `, lineCounts(totals)),
    splitFiles(text.trimEnd().split('\n')).map(file),
    meta?.truncated && more('Show more of the diff', { bytes: text.length * 5 }),
  ];
}

/** Reads git's patch format into [{ name, lines }], without each file's header. */
function splitFiles(lines) {
  const files = [];
  for (const line of lines) {
    const current = files.at(-1);
    if (line.startsWith('diff --git ')) files.push({ name: line.replace(/^.* "?b\/|"$/g, ''), lines: [] });
    else if (current?.lines.some(isHunk) || !/^(index|---|\+\+\+) /.test(line)) current?.lines.push(line);
  }
  return files;
}

const isHunk = line => line.startsWith('@@');

const lineKinds = { '+': 'added', '-': 'removed', '@': 'hunk' };

function file({ name, lines }) {
  const marked = sign => lines.filter(line => line[0] === sign).length;
  return h('details.panel.file', { open: true, 'data-key': name },
    h('summary.row', h('span.title.path', name), lineCounts({ additions: marked('+'), deletions: marked('-') })),
    h('pre.patch', h('div', lines.map(line => h('span', { class: lineKinds[line[0]] }, line)))));
}
