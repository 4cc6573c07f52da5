// Changing things: running a command, asking first for what it needs, and showing what came of it.

import { post, Refusal } from './api.js';
import { find, h } from './dom.js';
import { redraw } from './redraw.js';
import { refusal } from './steps.js';
import { toast } from './toast.js';
import { differs, guardUnsent, valuesOf } from './unsent.js';

/**
 * Runs a command, draws the page again and passes on the reply's notices. It throws a Refusal.
 * @param {string} path such as "task approve"
 * @param {object} args by the names of its flags
 * @returns {Promise<import('./api.js').Envelope>}
 */
export async function run(path, args) {
  try {
    const reply = await post(path, args);
    for (const notice of reply.meta?.notices ?? []) toast(notice);
    return reply;
  } catch (error) {
    if (error.unreachable) toast('The server did not answer, so this may not be saved.', { lasting: true });
    throw error;
  } finally {
    await redraw(); // a refusal often means that the page was behind
  }
}

/**
 * The same, but it shows a refusal, and then returns null.
 * @param {string} path
 * @param {object} args
 * @param {unknown} [done] what to say if it worked
 */
export async function act(path, args, done) {
  try {
    const reply = await run(path, args);
    if (done) toast(done);
    return reply;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!error.unreachable) toast(refusal(error), { lasting: true });
    return null;
  }
}

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} [value]
 * @property {boolean} [long] whether it takes several lines
 * @property {boolean} [required]
 * @property {[string, string][]} [options] the values and labels of a menu
 * @property {string[]} [suggestions]
 */

/**
 * @typedef {object} Form
 * @property {string} title
 * @property {unknown} [intro]
 * @property {Field[]} fields
 * @property {string} verb the label of its button
 * @property {(values: Record<string, string>) => Promise<unknown>} submit which usually calls run
 */

/** What was typed in each dialog and neither sent nor cancelled, by the dialog as it began. @type {Map<string, Record<string, string>>} */
const drafts = new Map();

guardUnsent(() => drafts.size > 0);

/**
 * Asks for some values in a dialog. If submit throws a Refusal, the dialog shows that and stays, with all that was typed.
 * After Esc, it has that again when it is next opened.
 * @param {Form} form
 */
export function prompt({ title, intro, fields, verb, submit }) {
  const first = Object.fromEntries(fields.map(({ name, value = '' }) => [name, value]));
  const key = JSON.stringify([title, first]);
  const input = () => (differs(valuesOf(form), first) ? drafts.set(key, valuesOf(form)) : drafts.delete(key));
  const end = () => {
    drafts.delete(key);
    dialog.close();
  };
  const outcome = h('div', { role: 'alert' });
  const confirm = /** @type {HTMLButtonElement} */ (h('button.button.primary', verb));
  /** @param {Event} event */
  const send = async event => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(valuesOf(form));
      end();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcome.replaceChildren(refusal(error));
    } finally {
      confirm.disabled = false;
    }
  };
  const form = /** @type {HTMLFormElement} */ (h('form', { on: { submit: send, input, keydown: submitOnControlEnter } },
    h('h2', { dir: 'auto' }, title), intro, fields.map(each => field({ ...each, value: drafts.get(key)?.[each.name] ?? each.value })), outcome,
    h('div.actions', h('button.button', { type: 'button', on: { click: end } }, 'Cancel'), confirm)));
  const dialog = /** @type {HTMLDialogElement} */ (h('dialog.form', { 'aria-label': title, on: { close: () => dialog.remove() } }, form));
  document.body.append(dialog);
  dialog.showModal();
  (find('input, textarea, select', form) ?? confirm).focus();
}

/** A form's handler of keydown, so that a text of several lines can be sent from the keys. @param {KeyboardEvent} event */
export function submitOnControlEnter(event) {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  find('button:not([type=button]):enabled', /** @type {Element} */ (event.currentTarget))?.click();
}

/** @param {Field} spec */
export function field({ name, label, value = '', long, required, options, suggestions }) {
  if (options) {
    const choices = options.map(([option, text]) => h('option', { value: option, selected: option === value }, text));
    return h('label.field', h('span', label), h('select', { name }, choices));
  }
  const list = suggestions && `suggested-${name}`;
  const attributes = { name, required, dir: 'auto' };
  return h('label.field', h('span', label),
    long ? h('textarea', { ...attributes, rows: 6 }, value) : h('input', { ...attributes, type: 'text', value, list, autocomplete: 'off' }),
    list && h('datalist', { id: list }, suggestions.map(option => h('option', { value: option }))));
}

/**
 * @typedef {object} ButtonOptions
 * @property {string} [hotkey] a key that presses it: first in the record that has the focus, and else anywhere in the view
 * @property {'primary' | 'danger' | 'quiet'} [look]
 * @property {string} [title]
 */

/**
 * A button. While a promise that its action returns is pending, it takes no second press.
 * @param {string} label
 * @param {() => unknown} action
 * @param {ButtonOptions} [options]
 */
export function button(label, action, { hotkey, look, title } = {}) {
  /** @param {Event} event */
  const click = async event => {
    const pressed = /** @type {HTMLElement} */ (event.currentTarget);
    if (busy.has(pressed)) return;
    busy.add(pressed);
    try {
      await action();
    } finally {
      busy.delete(pressed);
    }
  };
  return h('button.button', { type: 'button', class: look, title, 'data-hotkey': hotkey, 'aria-keyshortcuts': hotkey, on: { click } }, label);
}

/** @type {WeakSet<Element>} */
const busy = new WeakSet();
