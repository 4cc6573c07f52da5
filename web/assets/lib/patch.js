// Bringing the document up to a new drawing of it. An element with a data-key stands for one record, wherever that
// moves: it is never reused for another, and the focus follows it. Other nodes are matched by their position.

import { h, hasHandlers, takeHandlers } from './dom.js';
import { focusOn, whereIsFocus } from './place.js';

/**
 * Gives parent these children, and keeps the focus, the scrolling, the selection and the unsent text of what stays.
 * @param {Element} parent
 * @param {unknown} children
 */
export function patch(parent, children) {
  const focused = document.activeElement;
  const focus = whereIsFocus(parent);
  patchChildren(parent, h('div', null, children));
  if (focus && document.activeElement !== focused) {
    if (focused.isConnected) /** @type {HTMLElement} */ (focused).focus({ preventScroll: true });
    else focusOn(parent, focus);
  }
}

/** @param {Node | null} node */
const keyOf = node => /** @type {HTMLElement} */ (node)?.dataset?.key;

/**
 * @param {Element} parent
 * @param {Element} model
 */
function patchChildren(parent, model) {
  const wanted = [...model.childNodes];
  const present = /** @type {Map<string | undefined, ChildNode[]>} */ (Map.groupBy(parent.childNodes, keyOf));
  const nodes = wanted.map(next => {
    const old = present.get(keyOf(next))?.shift();
    return old?.nodeName === next.nodeName ? patchNode(old, next) : next;
  });
  const staying = new Set(nodes);
  for (const child of [...parent.childNodes]) {
    if (!staying.has(child)) child.remove();
  }
  arrange(parent, nodes);
}

/**
 * Puts a parent's children in an order, and adds those that it lacks. A node that is moved loses its selection and
 * its scrolling, so one that has gone further down is moved once, and not all the others past it.
 * @param {Element} parent
 * @param {ChildNode[]} nodes
 */
function arrange(parent, nodes) {
  let cursor = parent.firstChild;
  for (const node of nodes) {
    if (node === cursor) cursor = cursor.nextSibling;
    else if (node === cursor?.nextSibling) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/**
 * @param {ChildNode} old
 * @param {ChildNode} next
 * @returns {ChildNode}
 */
function patchNode(old, next) {
  if (old === next) return old; // a view has kept it, to spare drawing it again
  if (!(old instanceof Element && next instanceof Element)) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return old;
  }
  if (!hasHandlers(old) && !hasHandlers(next) && old.isEqualNode(next) && !holdsControls(old)) return old;
  takeHandlers(old, next);
  const control = stateOf(old, next);
  patchAttributes(old, next);
  if (!next.hasAttribute('data-own')) patchChildren(old, next); // such an element draws its own
  Object.assign(old, control);
  return old;
}

const controls = 'input, select, textarea';

/** @param {Element} node */
const holdsControls = node => node.matches(controls) || node.querySelector(controls) !== null;

/**
 * Returns what a control is to show. A filter follows the address, and a menu or a box follows the store. But
 * the text of any other field is its user's, once they have typed in it.
 * @param {Element} old
 * @param {Element} next
 * @returns {{value?: string, checked?: boolean}}
 */
function stateOf(old, next) {
  if (!old.matches(controls)) return {};
  const { value, checked } = /** @type {HTMLInputElement} */ (next);
  if (old.matches('[type=checkbox], [type=radio]')) return { checked };
  const follows = old.matches('select, .filters *');
  return follows && /** @type {HTMLInputElement} */ (old).value !== value ? { value } : {};
}

/**
 * Leaves "open" as the user has set it.
 * @param {Element} old
 * @param {Element} next
 */
function patchAttributes(old, next) {
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && name !== 'open') old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (name === 'open' || old.getAttribute(name) === value) continue;
    if (name === 'style') /** @type {HTMLElement} */ (old).style.cssText = value;
    else old.setAttribute(name, value);
  }
}
