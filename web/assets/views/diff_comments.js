// Comments on lines: where each belongs in the diff on the screen, and those that are being written.

import { act, button, submitOnControlEnter } from '../lib/act.js';
import { find, h } from '../lib/dom.js';
import { code } from '../lib/parts.js';
import { noteInPlace } from '../lib/records.js';
import { redraw } from '../lib/redraw.js';
import { canWrite } from '../lib/session.js';
import { guardUnsent } from '../lib/unsent.js';

/** @typedef {import('./diff_lines.js').Place} Place */
/** @typedef {import('./diff_lines.js').Row} Row */
/** @typedef {{key: string, task: number, place: Place, body: string, severity: string, sending?: boolean}} Draft */
/** A comment, sent or not. @typedef {{place: Place, draw: (quoted: boolean) => HTMLElement}} Comment */

/** @type {Map<string, Draft>} */
const drafts = new Map();

guardUnsent(() => [...drafts.values()].some(draft => draft.body));

/** @param {number} task */
const draftsOf = task => [...drafts.values()].filter(draft => draft.task === task);

/** How many comments have been typed and not sent. @param {number} task */
export const countUnsent = task => draftsOf(task).filter(draft => draft.body.trim()).length;

/**
 * @param {number} task
 * @param {{id: number, place: Place}[]} notes
 * @returns {Comment[]}
 */
export const commentsOn = (task, notes) => [
  ...notes.map(n => ({ place: n.place, draw: (/** @type {boolean} */ quoted) => drawNote(n, quoted) })),
  ...(canWrite() ? draftsOf(task) : []).map(d => ({ place: d.place, draw: (/** @type {boolean} */ quoted) => drawDraft(d, quoted) })),
];

/**
 * Finds a comment's row. One from another change goes to the line that says the same, if there is no doubt which.
 * @param {Row[]} rows
 * @param {Place} place
 * @returns {{row?: Row, exact: boolean}}
 */
export function anchor(rows, { commit, side, line, text }) {
  const exact = rows.find(row => row.places.some(p => p.commit === commit && p.side === side && p.line === line));
  if (exact || !text?.trim()) return { row: exact, exact: Boolean(exact) };
  const alike = rows.filter(row => row.line[side] && row.line.text.replace(/\r$/, '') === text);
  return { row: alike.length === 1 ? alike[0] : alike.find(row => row.line[side] === line), exact: false };
}

/** @param {Place} place */
const nameOf = ({ file, line, side }) => `${file}${line ? `:${line}` : ''}${side === 'old' ? ' (before the change)' : ''}`;

/** @param {Place} place */
const quote = place =>
  h('div.quoted', h('span.muted', 'On ', nameOf(place), place.commit && [' of ', code(place.commit.slice(0, 7))]), place.text && h('pre', place.text));

/**
 * @param {any} n a note
 * @param {boolean} quoted whether to say which line it was written on
 */
function drawNote(n, quoted) {
  const resolvable = canWrite() && n.severity && !n.resolved_at;
  return h('div.comment', { 'data-key': `comment-${n.id}` }, quoted && quote(n.place), noteInPlace(n),
    resolvable && h('div.actions', button('Resolve', () => act('issue resolve', { id: n.id }))));
}

/**
 * Opens a field under a row.
 * @param {number} task
 * @param {Row} row
 */
export async function startComment(task, { places: [place], line }) {
  const key = `draft-${task}-${place.commit}-${nameOf(place)}`;
  if (!drafts.has(key)) drafts.set(key, { key, task, place: { ...place, text: line.text }, body: '', severity: '' });
  await redraw();
  find(`[data-key="${CSS.escape(key)}"] textarea`)?.focus();
}

/**
 * Takes a field away, and gives the focus back to its line.
 * @param {Draft} draft
 */
async function close(draft) {
  let above = find(`[data-key="${CSS.escape(draft.key)}"]`);
  while (above && !above.matches('diff-lines')) above = /** @type {HTMLElement} */ (above.previousElementSibling);
  const patch = above?.parentElement;
  const lines = () => [...patch.querySelectorAll('.code-line')];
  const index = patch && lines().findLastIndex(line => line.parentElement === above);
  drafts.delete(draft.key);
  await redraw();
  if (patch) /** @type {HTMLElement} */ (lines()[index])?.focus({ preventScroll: true });
}

/** @param {Draft} draft */
async function send(draft) {
  if (draft.sending) return;
  const { task, body, severity, place: { file, line, side, commit } } = draft;
  draft.sending = true;
  const sent = await act('note add', { task, body, kind: 'review', file, line, side, commit, ...(severity && { severity }) });
  draft.sending = false;
  if (sent) await close(draft);
}

const severities = [['', 'Just a comment'], ['minor', 'Minor issue'], ['major', 'Major issue: holds up approval']];

/**
 * @param {Draft} draft
 * @param {boolean} quoted
 */
function drawDraft(draft, quoted) {
  const on = {
    input: (/** @type {Event} */ event) => {
      const { name, value } = /** @type {HTMLInputElement} */ (event.target);
      draft[name] = value;
    },
    keydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== 'Escape' || draft.body) return submitOnControlEnter(event);
      event.preventDefault();
      return close(draft);
    },
    submit: (/** @type {Event} */ event) => {
      event.preventDefault();
      return send(draft);
    },
  };
  return h('form.comment.draft', { 'data-key': draft.key, on }, h('div', quoted && quote(draft.place)),
    h('textarea', { name: 'body', rows: 3, required: true, dir: 'auto', 'aria-label': `Comment on ${nameOf(draft.place)}` }, draft.body),
    h('div.actions',
      h('select', { name: 'severity', 'aria-label': 'How much it matters' },
        severities.map(([value, label]) => h('option', { value, selected: value === draft.severity }, label))),
      button('Cancel', () => close(draft)), h('button.button.primary', 'Comment')));
}
