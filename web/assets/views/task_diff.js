import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { number, plural } from '../lib/format.js';
import { command, empty, more } from '../lib/parts.js';
import { lineCounts } from './plan_changes.js';

export async function diff({ task }, query) {
  const limit = Number(query.lines) || 3000;
  let patch;
  try {
    patch = await get(`tasks/${task.id}/diff`);
  } catch (error) {
    if (!error.code) throw error;
    return empty('There is no diff to show.', error.message, error.hint && command(error.hint));
  }
  if (!patch) return empty('This task changed no file.');
  const lines = patch.trimEnd().split('\n');
  const files = splitFiles(lines.slice(0, limit));
  return [
    h('p.summary', plural(files.length, 'file')),
    files.map(file),
    lines.length > limit && more(`${number(lines.length - limit)} more lines`, { lines: limit * 5 }),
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
