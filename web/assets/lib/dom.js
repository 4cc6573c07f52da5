// Building the document. Strings always become text nodes, so what users wrote can never become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Record<string, (event: Event) => unknown>} Handlers by the type of their event */

/** @type {WeakMap<Node, Handlers>} */
const handlers = new WeakMap();
/** The nodes that have a handler, or a descendant with one. @type {WeakSet<Node>} */
const listening = new WeakSet();

/**
 * @template {HTMLElement | SVGElement} T
 * @param {(tag: string) => T} create
 * @param {string} selector
 * @param {any[]} args
 * @returns {T}
 */
function build(create, selector, args) {
  const [tag, ...classes] = selector.split('.');
  const node = create(tag);
  const { style, class: more, on, ...attributes } = args[0]?.constructor === Object ? args.shift() : {};
  node.classList.add(...[...classes, more].flat().filter(Boolean).map(name => name.replace(/\s/g, '-')));
  for (const [name, value] of Object.entries(attributes)) {
    if (isShown(value)) node.setAttribute(name, value === true ? '' : value);
  }
  Object.assign(node.style, style); // the content policy forbids the attribute
  if (on) listen(node, on);
  for (const child of args.flat(Infinity).filter(isShown)) {
    node.append(child);
    if (listening.has(child)) listening.add(node);
  }
  return node;
}

/** @param {unknown} value */
const isShown = value => value != null && value !== false;

/**
 * h('a.card', { href, on: { click } }, ...children). Attributes are optional; null and false are left out.
 * Give whatever stands for a record a 'data-key' that names it, such as task-12: see patch.js.
 * @param {string} selector
 * @param {...any} args
 * @returns {HTMLElement}
 */
export const h = (selector, ...args) => build(tag => document.createElement(tag), selector, args);

/**
 * The same for SVG.
 * @param {string} selector
 * @param {...any} args
 * @returns {SVGElement}
 */
export const svg = (selector, ...args) =>
  build(tag => document.createElementNS('http://www.w3.org/2000/svg', tag), selector, args);

/**
 * @param {Node} node
 * @param {Handlers} on
 */
function listen(node, on) {
  handlers.set(node, on);
  listening.add(node);
  for (const type of Object.keys(on)) node.addEventListener(type, dispatch);
}

/** @param {Event} event */
function dispatch(event) {
  handlers.get(/** @type {Node} */ (event.currentTarget))?.[event.type]?.(event);
}

/** Whether a node or any below it has handlers, which equal markup does not show. @param {Node} node */
export const hasHandlers = node => listening.has(node);

/**
 * Gives a node that stays in the document the handlers of the one that it stands for.
 * @param {Node} old
 * @param {Node} next
 */
export function takeHandlers(old, next) {
  if (hasHandlers(next)) listen(old, handlers.get(next) ?? {});
  else handlers.delete(old);
}

/**
 * Lists the elements that a selector picks.
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export const findAll = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * Returns the first of them, or null.
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement | null}
 */
export const find = (selector, within = document) => within.querySelector(selector);
