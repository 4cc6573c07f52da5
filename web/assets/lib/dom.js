// Building and patching the document. Strings always become text nodes, so what
// users wrote can never become markup.

function build(create, selector, args) {
  const [tag, ...classes] = selector.split('.');
  const node = create(tag);
  const { style, class: more, ...attributes } = args[0]?.constructor === Object ? args.shift() : {};
  node.classList.add(...[...classes, more].flat().filter(Boolean).map(name => name.replace(/\s/g, '-')));
  for (const [name, value] of Object.entries(attributes)) {
    if (isShown(value)) node.setAttribute(name, value === true ? '' : value);
  }
  Object.assign(node.style, style); // the content policy forbids the attribute
  for (const child of args.flat(Infinity).filter(isShown)) node.append(child);
  return node;
}

const isShown = value => value != null && value !== false;

/** h('a.card', { href }, ...children). Attributes are optional; null and false are left out. */
export const h = (selector, ...args) => build(tag => document.createElement(tag), selector, args);

/** The same for SVG. */
export const svg = (selector, ...args) => build(tag => document.createElementNS('http://www.w3.org/2000/svg', tag), selector, args);

/** Gives parent these children, and keeps the focus, the scrolling and the selection of what stays. */
export function patch(parent, children) {
  patchChildren(parent, h('div', null, children));
}

function patchChildren(parent, model) {
  const wanted = [...model.childNodes];
  const wantedKeys = new Set(wanted.map(keyOf));
  const keyed = new Map();
  for (const child of [...parent.childNodes]) {
    if (keyOf(child) && !wantedKeys.has(keyOf(child))) child.remove();
    else keyed.set(keyOf(child), child);
  }
  let cursor = parent.firstChild;
  for (const next of wanted) {
    const old = keyOf(next) ? keyed.get(keyOf(next)) : !keyOf(cursor) && cursor;
    keyed.delete(keyOf(next));
    const node = old?.nodeName === next.nodeName ? patchNode(old, next) : next;
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
  while (cursor) {
    const stale = cursor;
    cursor = cursor.nextSibling;
    stale.remove();
  }
}

const keyOf = node => node?.dataset?.key;

function patchNode(old, next) {
  if (old.isEqualNode(next)) return old;
  if (old.nodeType !== Node.ELEMENT_NODE) return Object.assign(old, { data: next.data });
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && name !== 'open') old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (name === 'style') old.style.cssText = value;
    else if (name !== 'open' && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const { value } = next;
  patchChildren(old, next);
  if (old.matches('select') || old.matches('input:not(:focus)')) old.value = value;
  return old;
}
