// A menu that is narrowed by typing, and chosen from with the arrows and Enter, or with the mouse.

import { Refusal } from './api.js';
import { h } from './dom.js';
import { isOvertaken } from './edit.js';
import { refusal } from './steps.js';

/**
 * @typedef {object} Option
 * @property {string} label
 * @property {() => unknown} choose
 * @property {unknown} [mark] what goes before the label
 * @property {boolean} [present] whether it is the value already
 */

/**
 * @typedef {object} Menu
 * @property {string} title
 * @property {string} [hint] what to type
 * @property {(text: string) => Option[] | Promise<Option[]>} options
 */

const mostShown = 50;

/**
 * Keeps the options that have each word of a text. An exact match comes first.
 * @param {Option[]} options
 * @param {string} text
 */
export function matching(options, text) {
  const wanted = text.toLowerCase();
  const isExact = (/** @type {Option} */ option) => Number(option.label.toLowerCase() === wanted);
  return options.filter(option => wanted.split(/\s+/).every(word => option.label.toLowerCase().includes(word)))
    .sort((a, b) => isExact(b) - isExact(a));
}

/**
 * Opens a menu. If the choice is refused, it opens again with the reason and with what was typed.
 * @param {Menu} menu
 * @param {{text?: string, error?: Refusal}} [before]
 */
export function pick(menu, { text = '', error } = {}) {
  /** @type {Option[]} */
  let options = [];
  let active = 0;
  let listed = Promise.resolve();

  const draw = () => {
    list.replaceChildren(...options.map((option, i) => optionRow(option, i, i === active, () => choose(option))));
    list.hidden = options.length === 0;
    input.setAttribute('aria-activedescendant', list.children[active]?.id ?? '');
    list.children[active]?.scrollIntoView({ block: 'nearest' });
  };
  const search = async () => {
    const typed = input.value;
    const found = await Promise.resolve(menu.options(typed.trim())).catch(failure => {
      outcome.replaceChildren(refusal(failure));
      return [];
    });
    if (typed !== input.value) return;
    options = found.slice(0, mostShown);
    active = 0;
    draw();
  };
  const choose = async (/** @type {Option} */ option) => {
    dialog.close(); // first, so that the focus is back on its task when that moves
    try {
      await option.choose();
    } catch (failure) {
      if (!(failure instanceof Refusal)) throw failure;
      if (!isOvertaken(failure)) pick(menu, { text: input.value, error: failure });
    }
  };
  const keydown = async (/** @type {KeyboardEvent} */ event) => {
    const move = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (move === undefined || event.isComposing) return;
    event.preventDefault();
    await listed;
    if (options.length === 0 || !dialog.open) return;
    active = (active + move + options.length) % options.length;
    if (move === 0) choose(options[active]);
    else draw();
  };

  const list = h('div.options', { role: 'listbox', id: 'options', 'aria-label': menu.title });
  const outcome = h('div', { role: 'alert' }, error && refusal(error));
  const input = /** @type {HTMLInputElement} */ (h('input', {
    type: 'text', role: 'combobox', value: text, placeholder: menu.hint ?? 'Type to narrow', autocomplete: 'off', dir: 'auto',
    'aria-label': menu.title, 'aria-controls': 'options', 'aria-expanded': 'true', on: { keydown, input: () => (listed = search()) },
  }));
  const on = { close: () => dialog.remove(), click: (/** @type {Event} */ event) => event.target === dialog && dialog.close() };
  const dialog = /** @type {HTMLDialogElement} */ (
    h('dialog.picker', { 'aria-label': menu.title, on }, h('h2', { dir: 'auto' }, menu.title), input, outcome, list));
  document.body.append(dialog);
  dialog.showModal();
  input.select();
  listed = search();
}

/**
 * @param {Option} option
 * @param {number} index
 * @param {boolean} active
 * @param {() => void} click
 */
const optionRow = ({ label, mark, present }, index, active, click) =>
  h('div.option', { role: 'option', id: `option-${index}`, 'aria-selected': String(active), on: { click } },
    mark, h('span.title', { dir: 'auto' }, label), present && h('span.muted', { role: 'img', 'aria-label': 'set' }, '✓'));
