import { h } from './dom.js';

// The only way from a string to markup. The string comes from the server's
// Markdown renderer, which lets no HTML and no unsafe link through.
const policy = globalThis.trustedTypes?.createPolicy('markdown', { createHTML: html => html });

/** Shows a field of a record that was fetched with ?html, or nothing if it is empty. */
export function prose(record, field) {
  const html = record[`${field}_html`];
  if (!html) return null;
  const node = h('div.prose');
  node.innerHTML = policy?.createHTML(html) ?? html;
  for (const block of node.querySelectorAll(':scope > :not(pre)')) block.setAttribute('dir', 'auto');
  for (const wide of node.querySelectorAll('pre, table')) wide.setAttribute('tabindex', '0'); // so that keys can scroll it
  for (const item of node.querySelectorAll('li')) addCheckbox(item.querySelector(':scope > p') ?? item);
  for (const parent of node.querySelectorAll(':is(p, li, td):not(a *)')) [...parent.childNodes].forEach(linkAddresses);
  return node;
}

function addCheckbox(item) {
  const [mark, state] = item.firstChild?.data?.match(/^\[([ xX])\] /) ?? [];
  if (!mark) return;
  item.firstChild.deleteData(0, mark.length);
  item.prepend(h('input', { type: 'checkbox', disabled: true, checked: state !== ' ', 'aria-label': 'Done' }));
}

function linkAddresses(text) {
  const pieces = text.data?.split(/(https?:\/\/[^\s<>()"]*[\w/])/) ?? [];
  if (pieces.length > 1) text.replaceWith(h('span', pieces.map((piece, i) => (i % 2 ? outsideLink(piece) : piece))));
}

/** A link if the address is on the web, and otherwise text. */
export const outsideLink = (address, label = address) =>
  /^https?:\/\//i.test(address) ? h('a', { href: address, target: '_blank', rel: 'noreferrer' }, label) : label;
