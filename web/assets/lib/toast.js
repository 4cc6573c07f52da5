import { find, findAll, h } from './dom.js';

const shownFor = 5000;
const mostShown = 4;

/**
 * Shows a message at the foot of the page. One that is lasting stays until it is dismissed.
 * @param {unknown} content
 * @param {{lasting?: boolean}} [options]
 */
export function toast(content, { lasting = false } = {}) {
  const dismiss = () => node.remove();
  const node = h('div.toast', { role: lasting && 'alert' },
    h('div', null, content), h('button.icon', { 'aria-label': 'Dismiss', on: { click: dismiss } }, '×'));
  const toasts = find('#toasts');
  toasts.append(node);
  if (toasts.children.length > mostShown) toasts.firstElementChild.remove();
  if (!lasting) setTimeout(dismiss, shownFor);
}

/** Dismisses those that would not go by themselves. */
export function dismissToasts() {
  for (const node of findAll('.toast[role=alert]')) node.remove();
}
