// The review of a task's change.

import { button } from '../lib/act.js';
import { get, Refusal } from '../lib/api.js';
import { find, findAll, h } from '../lib/dom.js';
import { plural, sum } from '../lib/format.js';
import { code, count, empty, listPanel, panel } from '../lib/parts.js';
import { gatesPanel, reviewsPanel } from '../lib/records.js';
import { redraw } from '../lib/redraw.js';
import { amend } from '../lib/route.js';
import { canWrite } from '../lib/session.js';
import { step } from '../lib/steps.js';
import { commentsOn } from './diff_comments.js';
import { drawFile, fileSize } from './diff_file.js';
import { awaitsVerdict, verdictPanel } from './diff_verdict.js';
import { filePath, lineCounts } from './plan_changes.js';

/** @typedef {import('./diff_file.js').File} File */

/**
 * @typedef {object} Change
 * @property {string} source
 * @property {string} commit
 * @property {File[]} files
 * @property {string[]} [out_of_scope]
 * @property {string[]} [left_out]
 * @property {string} [previous]
 * @property {File[]} [since_previous]
 * @property {File[]} [since_committed]
 */

/** The change that is being read. It stays until the reader leaves it or asks for another. @type {{key: string, change: Change} | null} */
let reading = null;

/**
 * @param {{task: any}} context
 * @param {Record<string, string>} query
 */
export async function diff({ task }, query) {
  const key = `review-${task.id}-${query.at ?? ''}`;
  const kept = reading?.key === key && find('.review-page') && reading.change;
  try {
    const [change, why, gates, notes] = await Promise.all([
      kept || get(`tasks/${task.id}/diff`), get(`tasks/${task.id}/why`), get(`tasks/${task.id}/gates`),
      get(`tasks/${task.id}/comments`, { html: true }),
    ]);
    if (!kept) reading = { key, change };
    const verdict = change.source !== 'landed' && awaitsVerdict(task) && await verdictPanel(task, change.commit, why.obstacles);
    const since = comparisonOf(change, query);
    const files = since ? change[`since_${since}`] ?? [] : change.files;
    return h('div.review-page', { 'data-key': key },
      task.work && task.work.commit !== change.commit && superseded(task.work.commit),
      toolbar(change, since, files),
      h('div.review-columns',
        h('aside', verdict, gatesPanel(gates), fileList(files), reviewsPanel(task.reviews)),
        h('div', surprises('Outside the task’s scope', change.out_of_scope), surprises('Left out, since they look like secrets', change.left_out),
          drawFiles({ task: task.id, commit: change.commit, previous: change.previous, since }, files, commentsOn(task.id, notes)))));
  } catch (error) {
    if (!(error instanceof Refusal) || error.unreachable || kept) throw error;
    return empty('There is no diff to show.', error.message, step(error.hint));
  }
}

/**
 * A later round opens on what is new in it.
 * @param {Change} change
 * @param {Record<string, string>} query
 */
function comparisonOf(change, { since }) {
  if (since === 'committed' && change.since_committed) return since;
  return change.previous && since !== 'base' ? 'previous' : '';
}

/** @param {string} commit */
function superseded(commit) {
  const read = () => {
    reading = null;
    return redraw();
  };
  return h('p.superseded', { role: 'alert', 'data-key': 'superseded' },
    h('span', 'The task was handed off again, as ', code(commit.slice(0, 12)), '. This is still the change that you opened, which takes no verdict now.'),
    button('Read the new change', read, { look: 'primary' }));
}

/**
 * @param {Change} change
 * @param {string} since
 * @param {File[]} files
 */
function toolbar(change, since, files) {
  const totals = { additions: sum(files.map(f => f.additions)), deletions: sum(files.map(f => f.deletions)) };
  const choice = (/** @type {string} */ value, /** @type {string} */ label) =>
    h('a.button', { href: amend({ since: value || 'base' }), 'aria-current': value === since && 'true' }, label);
  return h('div.review-bar', { 'data-key': 'review-bar' },
    h('p.summary', change.source === 'landed' ? 'Landed in ' : 'Handed off as ', code(change.commit.slice(0, 12)),
      since === 'previous' && ['. Since ', code(change.previous.slice(0, 12))], `: ${plural(files.length, 'file')}, `, lineCounts(totals)),
    (change.previous || change.since_committed) && h('nav.rounds.actions', { 'aria-label': 'What to compare' },
      change.previous && choice('previous', 'Since the last round'), choice('', 'The whole change'),
      change.since_committed && choice('committed', 'Against what was committed meanwhile')),
    h('div.actions.file-keys',
      h('span.muted', h('kbd', 'j'), ' ', h('kbd', 'k'), ' line', canWrite() && [' · ', h('kbd', 'c'), ' comment']),
      button('Previous file', () => stepFile(-1), { hotkey: '[', look: 'quiet' }),
      button('Next file', () => stepFile(1), { hotkey: ']', look: 'quiet' })));
}

/** @param {HTMLElement | undefined} section */
function goTo(section) {
  section?.scrollIntoView();
  if (section) find('.file-head', section).focus({ preventScroll: true });
}

/** Goes on from the file that has the focus, or else from the one at the top of the screen. @param {number} by */
function stepFile(by) {
  const sections = findAll('.changed-file');
  const focused = sections.findIndex(section => section.contains(document.activeElement));
  const top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) + 1;
  const here = focused >= 0 ? focused : sections.findLastIndex(section => section.getBoundingClientRect().top <= top);
  goTo(sections[Math.max(0, here + by)]);
}

/** @param {File[]} files */
const fileList = files => files.length > 0 && panel(['Files', count(files.length)], h('div.bounded', files.map((file, i) =>
  h('button.row.file-link', { type: 'button', title: file.path, 'data-key': `link-${file.path}`, on: { click: () => goTo(findAll('.changed-file')[i]) } },
    filePath(file.path), fileSize(file)))));

/**
 * Files that a reviewer would not expect to be in the change, or to be missing from it.
 * @param {string} title
 * @param {string[] | undefined} paths
 */
const surprises = (title, paths) => listPanel(title, paths, path => h('p.entry.surprise', code(path)));

/**
 * @param {import('./diff_file.js').Comparison} shown
 * @param {File[]} files
 * @param {import('./diff_comments.js').Comment[]} comments
 */
function drawFiles(shown, files, comments) {
  const byFile = Map.groupBy(comments, ({ place }) => files.find(f => f.path === place.file) ?? files.find(f => f.from === place.file));
  return [
    files.map(file => drawFile(shown, file, byFile.get(file) ?? [])),
    files.length === 0 && empty(shown.since ? 'The files are as they were in the last round.' : 'It changes no file.'),
    listPanel('Comments on other files', byFile.get(undefined), comment => comment.draw(true)),
  ];
}
