import { ask } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural, sum } from '../lib/format.js';
import { code, command, empty, listPanel, more } from '../lib/parts.js';
import { amend } from '../lib/route.js';
import { lineCounts } from './plan_changes.js';

export async function diff({ task }, query) {
  try {
    return patch(await ask(`tasks/${task.id}/diff`, { bytes: query.bytes }), task, query);
  } catch (error) {
    if (!error.code) throw error;
    return empty('There is no diff to show.', error.message, error.hint && command(error.hint));
  }
}

function patch({ data = null, meta = null }, task, query) {
  const { source, commit, files, previous } = data;
  const totals = { additions: sum(files.map(f => f.added)), deletions: sum(files.map(f => f.deleted)) };
  const onlyNew = previous && query.since;
  const text = (onlyNew ? data.since_previous : data.diff) ?? '';
  const awaitsVerdict = source !== 'landed' && (task.status === 'review' || task.capped);
  return [
    h('p.summary', `${source === 'landed' ? 'Landed in' : 'Handed off as'} `, code(commit.slice(0, 12)), `: ${plural(files.length, 'file')}, `, lineCounts(totals),
      awaitsVerdict && [' ', command(`stint task approve ${task.id} --commit ${commit.slice(0, 12)}`)]),
    surprises('Outside the task’s scope', data.out_of_scope),
    surprises('Left out, since they look like secrets', data.left_out),
    previous && rounds(previous, onlyNew),
    text ? sections(text) : empty(onlyNew ? 'These files are as they were in the last round.' : 'It changes no file.'),
    meta?.truncated && more('Show more of the diff', { bytes: Math.max(data.diff.length, text.length) * 5 }),
  ];
}

/** Files that a reviewer would not expect to be in the change, or to be missing from it. */
const surprises = (title, paths) => listPanel(title, paths, path => h('p.entry.surprise', code(path)));

/** The switch between the whole change and what is new since the last round of review. */
const rounds = (previous, onlyNew) =>
  h('p.summary.rounds', onlyNew ? 'This is only what is new since ' : 'The last round judged ', code(previous.slice(0, 12)), '. ',
    h('a', { href: amend({ since: onlyNew ? '' : 'previous' }) }, onlyNew ? 'Show the whole change' : 'Show only what is new'));

/** Shows a patch. A sentence between blank lines starts a second one, which may name the same files. */
const sections = text =>
  text.trimEnd().split(/\n\n([A-Z].*:)\n\n/).map((part, i) =>
    (i % 2 ? h('p.summary', part) : h('div', splitFiles(part.split('\n')).map(file))));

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
