import { toggleTheme } from './controls.js';

const find = selector => document.querySelector(selector);
const findAll = selector => [...document.querySelectorAll(selector)];

function moveToItem(step) {
  const items = findAll('#view a[data-item]');
  const next = items[Math.max(0, items.indexOf(document.activeElement) + step)];
  next?.focus();
}

function moveToColumn(step) {
  const columns = findAll('.lane:has(a[data-item])');
  const next = columns[Math.max(0, columns.indexOf(document.activeElement.closest('.lane')) + step)];
  next?.querySelector('a[data-item]').focus();
}

const actions = {
  '/': () => find('#search input').focus(),
  '?': () => find('#keys').showModal(),
  f: () => find('.filters input, .filters select')?.focus(),
  j: () => moveToItem(1),
  k: () => moveToItem(-1),
  l: () => moveToColumn(1),
  h: () => moveToColumn(-1),
  d: toggleTheme,
};

export function listenToKeys() {
  document.addEventListener('keydown', event => {
    if (event.ctrlKey || event.metaKey || event.altKey || find('dialog[open]')) return;
    if (event.target.matches('input, select')) {
      if (event.key === 'Escape') {
        event.preventDefault();
        find('#view').focus({ preventScroll: true });
      }
      return;
    }
    const tab = findAll('#nav a')[event.key - 1];
    const action = tab ? () => tab.click() : actions[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  });
}
