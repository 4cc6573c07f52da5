// Where the reader is on a page: what has the focus, and how far things are scrolled.

import { findAll } from './dom.js';

const focusable = 'a[href], button, input, select, textarea, summary, [tabindex]';

/**
 * The focus, in terms that outlast its element.
 * @typedef {object} Focus
 * @property {string} [key] that of the record which it is in
 * @property {number} index which of the record's focusable elements has it
 */

/** @param {Element} element */
const focusablesIn = element => [element.matches(focusable) && element, ...findAll(focusable, element)].filter(Boolean);

/**
 * @param {Element} within
 * @returns {Focus | null}
 */
export function whereIsFocus(within) {
  const focused = document.activeElement;
  if (focused === within || !within.contains(focused)) return null;
  const record = /** @type {HTMLElement} */ (focused.closest('[data-key]'));
  return { key: record?.dataset.key, index: record ? focusablesIn(record).indexOf(focused) : 0 };
}

/**
 * Gives the focus back to a record. If that is gone, the focus goes to the page, and never to another record.
 * @param {Element} within
 * @param {Focus} focus
 */
export function focusOn(within, { key, index }) {
  const record = key && within.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const choices = record ? focusablesIn(record) : [];
  /** @type {HTMLElement} */ (choices[index] ?? choices[0] ?? within).focus({ preventScroll: true });
}

/**
 * @typedef {object} Place
 * @property {number} top
 * @property {[number, number][]} scrollers how far each part that scrolls by itself is, from the left and the top
 * @property {Focus | null} focus
 */

const scrollers = '.board, .cards, .scroller, .bounded, .graph, .timeline';

/** The places on the pages of the tab's history, by their entries. @type {Map<string, Place>} */
const places = new Map();
let entry = '';

history.scrollRestoration = 'manual';

/**
 * Notes the place on the page that the address has just left, and returns the one on the page that it has come
 * back to, if it has been there.
 * @param {Element} view which still shows the old page
 * @returns {Place | undefined}
 */
export function changePlace(view) {
  places.set(entry, {
    top: scrollY,
    scrollers: findAll(scrollers, view).map(part => [part.scrollLeft, part.scrollTop]),
    focus: whereIsFocus(view),
  });
  if (!history.state?.entry) history.replaceState({ entry: String(Math.random()) }, '');
  const stays = entry === history.state.entry; // as it may when a filter replaces the address
  entry = history.state.entry;
  return stays ? undefined : places.get(entry);
}

/**
 * @param {Element} view
 * @param {Place} place
 */
export function returnTo(view, place) {
  findAll(scrollers, view).forEach((part, i) => part.scrollTo(...(place.scrollers[i] ?? [0, 0])));
  scrollTo(0, place.top);
  if (place.focus?.key) focusOn(view, place.focus);
}
