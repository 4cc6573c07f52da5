// One file of a change: its heading, its lines and the comments on them.

import { button } from '../lib/act.js';
import { get, Refusal } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural } from '../lib/format.js';
import { badge, code } from '../lib/parts.js';
import { redraw } from '../lib/redraw.js';
import { canWrite } from '../lib/session.js';
import { refusal } from '../lib/steps.js';
import { toast } from '../lib/toast.js';
import { anchor, startComment } from './diff_comments.js';
import { drawRows, rowAt } from './diff_lines.js';
import { lineCounts } from './plan_changes.js';

/** @typedef {import('./diff_lines.js').Row} Row */
/** @typedef {import('./diff_lines.js').Place} Place */
/** @typedef {import('./diff_comments.js').Comment} Comment */
/** @typedef {{commit: string, file: string, hunks?: import('./diff_lines.js').Hunk[]}} Edit */

/**
 * A file as the server gives it, and whether the reader has folded it.
 * @typedef {object} File
 * @property {string} path
 * @property {string} [from]
 * @property {'added' | 'removed' | 'renamed' | 'modified'} status
 * @property {number} additions
 * @property {number} deletions
 * @property {boolean} [binary]
 * @property {string} [old_mode]
 * @property {string} [new_mode]
 * @property {Edit[]} edits
 * @property {boolean} [deferred]
 * @property {boolean} [folded]
 */

/**
 * Which comparison is on the screen.
 * @typedef {{task: number, commit: string, previous?: string, since: string}} Comparison
 */

/** @type {WeakMap<Edit, Row[]>} */
const knownRows = new WeakMap();

/**
 * @param {Comparison} shown
 * @param {File} file
 * @param {Edit} edit
 */
function rowsOf({ since, previous }, file, edit) {
  /** What the old side is depends on the comparison. Against a commit of the branch, it is in no change. */
  const oldSide = {
    '': { commit: edit.commit, file: edit.file, side: 'old' },
    previous: { commit: previous, file: file.from ?? file.path, side: 'new' },
  }[since];
  const placesOf = (/** @type {import('./diff_lines.js').Line} */ line) => /** @type {Place[]} */ ([
    line.new && { commit: edit.commit, file: edit.file, side: 'new', line: line.new },
    line.old && oldSide && { ...oldSide, line: line.old },
  ].filter(place => place && !file.binary));
  if (!knownRows.has(edit)) {
    knownRows.set(edit, (edit.hunks ?? []).flatMap(hunk => hunk.lines.map(line => ({ line, hunk, places: placesOf(line) }))));
  }
  return knownRows.get(edit);
}

/** @param {File} file */
export const fileSize = file => (file.binary ? h('span.lines.muted', 'binary') : lineCounts(file));

const modes = { 100644: 'a plain file', 100755: 'executable', 120000: 'a symbolic link', 160000: 'a submodule' };

/** @param {File} file */
function modeOf({ old_mode, new_mode }) {
  if (old_mode && new_mode && old_mode !== new_mode) return `was ${modes[old_mode]}, now ${modes[new_mode]}`;
  const mode = new_mode ?? old_mode;
  return mode !== '100644' && modes[mode];
}

/**
 * @param {Comparison} shown
 * @param {File} file
 * @param {Comment[]} comments
 */
export function drawFile(shown, file, comments) {
  const fold = () => {
    file.folded = !file.folded;
    return redraw();
  };
  /** On the heading, the key of a comment is for the first line. @param {KeyboardEvent} event */
  const keydown = event => {
    const row = file.edits.flatMap(edit => rowsOf(shown, file, edit)).find(each => each.places.length > 0);
    if (event.key !== 'c' || event.ctrlKey || event.metaKey || !canWrite() || !row) return;
    event.preventDefault();
    file.folded = false;
    startComment(shown.task, row);
  };
  return h('section.panel.changed-file', { 'data-key': `file-${file.path}` },
    h('h2', h('button.file-head', { type: 'button', 'aria-expanded': String(!file.folded), 'data-item': true, tabindex: 0, on: { click: fold, keydown } },
      h('span.path', file.from && `${file.from} → `, file.path),
      modeOf(file) && h('span.muted', modeOf(file)),
      file.folded && comments.length > 0 && h('span.muted', plural(comments.length, 'comment')),
      file.status !== 'modified' && badge(file.status), fileSize(file))),
    !file.folded && drawBody(shown, file, comments));
}

/**
 * @param {Comparison} shown
 * @param {File} file
 * @param {Comment[]} comments
 */
function drawBody(shown, file, comments) {
  const rows = file.edits.flatMap(edit => rowsOf(shown, file, edit));
  /** @type {Map<Row | undefined, HTMLElement[]>} */
  const under = new Map();
  for (const { place, draw } of comments) {
    const { row, exact } = anchor(rows, place);
    under.set(row, [...(under.get(row) ?? []), draw(!exact || place.commit === shown.previous)]);
  }
  const lines = file.edits.map((edit, i) => [
    file.edits.length > 1 && h('div.hunk', `Landing ${i + 1} of ${file.edits.length}, change `, code(edit.commit.slice(0, 7))),
    drawRows(`${shown.since}-${edit.commit}-${i}-${file.path}`, file.path, rowsOf(shown, file, edit), under),
  ]);
  return h('div.patch', { class: canWrite() && 'commentable', on: commentHandlers(shown.task) },
    under.get(undefined), rows.length > 0 ? lines : withoutLines(shown, file));
}

/** @param {number} task */
function commentHandlers(task) {
  /** @param {Event} event */
  const start = event => {
    const row = rowAt(/** @type {Element} */ (event.target));
    if (!canWrite() || !row?.places.length) return;
    event.preventDefault();
    startComment(task, row);
  };
  return {
    click: (/** @type {Event} */ event) => /** @type {Element} */ (event.target).matches('.gutter') && start(event),
    keydown: (/** @type {KeyboardEvent} */ event) => ['c', 'Enter'].includes(event.key) && !event.ctrlKey && !event.metaKey && start(event),
  };
}

/**
 * @param {Comparison} shown
 * @param {File} file
 */
function withoutLines(shown, file) {
  const say = (/** @type {unknown[]} */ ...content) => h('p.no-lines', content);
  if (file.deferred && file.binary) return say('It is a binary file.', button('Show as text', () => load(shown, file)));
  if (file.deferred) return say(`It changes ${plural(file.additions + file.deletions, 'line')}.`, button('Show the lines', () => load(shown, file)));
  return say(file.binary ? 'It is a binary file, and git has no textconv for it.' : 'No line changes.');
}

/**
 * @param {Comparison} shown
 * @param {File} file
 */
async function load({ task, commit, since }, file) {
  try {
    Object.assign(file, { deferred: false }, await get(`tasks/${task}/diff/file`, { commit, since, path: file.path }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(refusal(error), { lasting: true });
  }
  await redraw();
}
