// The keys that every view has. A view adds its own by giving a button a hotkey.

import { toggleTheme } from './controls.js';
import { find, findAll, h } from './dom.js';
import { dismissToasts } from './toast.js';

const item = '[data-item]:is([href], [tabindex])';

/** @param {number} step */
function moveToItem(step) {
  const items = findAll(`#view ${item}`);
  const here = items.findLastIndex(each => each.closest('[data-key]')?.contains(document.activeElement) &&
    (each === document.activeElement || !document.activeElement.matches(item)));
  items[Math.max(0, here + step)]?.focus();
}

/** @param {number} step */
function moveToColumn(step) {
  const columns = findAll(`.lane:has(${item})`);
  const next = columns[Math.max(0, columns.indexOf(document.activeElement.closest('.lane')) + step)];
  if (next) find(item, next).focus();
}

/** Opens the list of keys, with those of the present view. */
export function showKeys() {
  const own = new Map(findAll('[data-hotkey]').map(button => [button.dataset.hotkey, button.ariaLabel ?? button.textContent]));
  find('#view-keys').replaceChildren(...[...own].flatMap(([key, label]) => [h('dt', h('kbd', key)), h('dd', label)]));
  /** @type {HTMLDialogElement} */ (find('#keys')).showModal();
}

/** @type {Record<string, () => void>} */
const actions = {
  '/': () => find('#search input').focus(),
  '?': showKeys,
  f: () => find('.filters input, .filters select')?.focus(),
  j: () => moveToItem(1),
  k: () => moveToItem(-1),
  l: () => moveToColumn(1),
  h: () => moveToColumn(-1),
  d: toggleTheme,
};

/**
 * Finds the button for a key: that of the record with the focus, or else one that belongs to no record.
 * @param {string} key
 */
function buttonFor(key) {
  const buttons = findAll(`[data-hotkey="${CSS.escape(key)}"]`);
  const recordOf = (/** @type {Element} */ button) => button.closest('[data-record]');
  return buttons.find(button => recordOf(button)?.contains(document.activeElement)) ?? buttons.find(button => !recordOf(button));
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || find('dialog[open]')) return;
  if (/** @type {Element} */ (event.target).matches('input:not([type=checkbox]), select, textarea')) {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    find('#view').focus({ preventScroll: true });
    return;
  }
  if (event.key === 'Escape') dismissToasts();
  const button = findAll('#nav a')[Number(event.key) - 1] ?? buttonFor(event.key);
  const action = button ? () => button.click() : actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

export function listenToKeys() {
  document.addEventListener('keydown', press);
  find('#help').addEventListener('click', showKeys);
}
