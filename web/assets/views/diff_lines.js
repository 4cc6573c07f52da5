// The lines of a diff. They are drawn in runs, each built once and coloured when it comes into view.

import { h } from '../lib/dom.js';
import { tokenize } from '../lib/syntax.js';

/** @typedef {{old?: number, new?: number, text: string, no_newline?: boolean}} Line */
/** @typedef {{header: string, lines: Line[]}} Hunk */
/** @typedef {{file: string, line?: number, side: 'new' | 'old', commit?: string, text?: string}} Place */

/**
 * A line as the page shows it. It has a place for each side that a comment can name, the usual one first.
 * @typedef {{line: Line, hunk: Hunk, places: Place[]}} Row
 */

/** @type {WeakMap<Element, Row>} */
const rowsByElement = new WeakMap();

/** The row that an element is in, if any. @param {Element} element */
export const rowAt = element => rowsByElement.get(element.closest('.code-line'));

/** @type {WeakMap<Line, import('../lib/syntax.js').Token[]>} */
const colours = new WeakMap();

/**
 * Each side of a hunk is read by itself, since a string or a comment may span its lines.
 * @param {string} path
 * @param {Row} row
 */
function tokensOf(path, { line, hunk }) {
  for (const side of colours.has(line) ? [] : ['old', 'new']) {
    const lines = hunk.lines.filter(each => each[side]);
    tokenize(path, lines.map(each => each.text)).forEach((tokens, i) => colours.set(lines[i], tokens));
  }
  return colours.get(line);
}

const nearView = new IntersectionObserver(entries => {
  for (const { target } of entries.filter(entry => entry.isIntersecting)) {
    nearView.unobserve(target);
    /** @type {Run} */ (target).colour();
  }
}, { rootMargin: '1000px' });

/** A drawing of the page has it empty. It fills itself once it is in the document, where patch.js leaves it alone. */
class Run extends HTMLElement {
  path = '';
  /** @type {Row[]} */
  rows = [];

  connectedCallback() {
    if (!this.firstChild) this.append(...this.rows.flatMap(drawRow));
    nearView.observe(this);
  }

  disconnectedCallback() {
    nearView.unobserve(this);
  }

  colour() {
    for (const text of this.querySelectorAll('.text')) {
      const tokens = tokensOf(this.path, rowAt(text));
      if (!tokens.some(token => token.kind)) continue;
      text.replaceChildren(...tokens.map(token => (token.kind ? h(`span.syntax-${token.kind}`, token.text) : token.text)));
    }
  }
}

customElements.define('diff-lines', Run);

/** @param {Row} row */
function drawRow(row) {
  const { line, hunk } = row;
  const [kind, sign] = !line.old ? ['added', '+'] : !line.new ? ['removed', '-'] : ['context', ' '];
  const element = h('div.code-line', { class: kind, tabindex: -1, 'data-item': true },
    h('span.gutter', { 'data-old': line.old, 'data-new': line.new }, sign), h('span.text', line.text));
  rowsByElement.set(element, row);
  return [
    line === hunk.lines[0] && h('div.hunk', hunk.header), element, line.no_newline && h('div.hunk', 'No newline at the end of the file'),
  ].filter(Boolean);
}

const longestRun = 100;

/**
 * Draws rows, with what stands under some of them.
 * @param {string} key names these rows, and changes whenever they do
 * @param {string} path
 * @param {Row[]} rows
 * @param {Map<Row, HTMLElement[]>} under
 */
export function drawRows(key, path, rows, under) {
  const drawn = [];
  let start = 0;
  rows.forEach((row, i) => {
    const end = i + 1;
    if (end % longestRun !== 0 && end < rows.length && !under.has(row)) return;
    const run = h('diff-lines', {
      'data-key': `lines-${key}-${start}-${end}`, 'data-own': true, style: { containIntrinsicHeight: `auto ${(end - start) * 20}px` },
    });
    drawn.push(Object.assign(run, { path, rows: rows.slice(start, end) }), under.get(row));
    start = end;
  });
  return drawn;
}
