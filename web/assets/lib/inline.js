// Forms that open where their text stands. What is typed in one outlasts redraws, and a visit to another page.

import { button, field, submitOnControlEnter } from './act.js';
import { Refusal } from './api.js';
import { find, h } from './dom.js';
import { redraw } from './redraw.js';
import { refusal } from './steps.js';
import { differs, guardUnsent, valuesOf } from './unsent.js';

/** @typedef {import('./act.js').Field} Field */

/**
 * @typedef {object} Draft
 * @property {Record<string, string>} values
 * @property {Record<string, string>} first those that it began with
 * @property {(values: Record<string, string>) => Promise<unknown>} submit
 * @property {string} opener the selector of the button to which the focus goes back
 * @property {boolean} [sending]
 * @property {Refusal} [error]
 */

/** The open forms, by their keys. @type {Map<string, Draft>} */
const drafts = new Map();

guardUnsent(() => [...drafts.values()].some(({ values, first }) => differs(values, first)));

/**
 * @typedef {object} Inline
 * @property {string} key names the record and the field
 * @property {string} label that of the button which opens it
 * @property {string} [name] what that button does, if its label does not say
 * @property {string} [hotkey]
 * @property {Field[]} fields
 * @property {string} verb
 * @property {Draft['submit']} submit the one from when the form was opened is used, since that knows what was read then
 */

/**
 * Returns the button that opens a form, and the form if it is open.
 * @param {Inline} spec
 */
export function inline({ key, label, name = label, hotkey, fields, verb, submit }) {
  const open = async () => {
    const values = Object.fromEntries(fields.map(each => [each.name, each.value ?? '']));
    if (!drafts.has(key)) drafts.set(key, { values, first: values, submit, opener: `[data-opens="${key}"]` });
    await redraw();
    const first = /** @type {HTMLInputElement} */ (find(`[data-key="${key}"] :is(input, textarea)`));
    first?.focus();
    first?.setSelectionRange(first.value.length, first.value.length);
  };
  const opener = button(label, open, { hotkey, look: 'quiet' });
  opener.ariaLabel = name;
  opener.dataset.opens = key;
  return { opener, form: drafts.has(key) ? form(key, fields, verb) : null };
}

/** @param {string} key */
async function close(key) {
  const { opener } = drafts.get(key);
  drafts.delete(key);
  await redraw();
  find(opener)?.focus({ preventScroll: true });
}

/**
 * @param {string} key
 * @param {Field[]} fields
 * @param {string} verb
 */
function form(key, fields, verb) {
  const draft = drafts.get(key);
  const read = (/** @type {Event} */ event) => {
    draft.values = valuesOf(event.currentTarget);
  };
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    read(event);
    if (!draft.sending) send(key, draft);
  };
  return h('form.inline', { 'data-key': key, on: { submit, input: read, keydown: submitOnControlEnter } },
    fields.map(each => field({ ...each, value: draft.values[each.name] })),
    h('div', { role: 'alert', 'data-key': 'outcome' }, draft.error && refusal(draft.error)),
    h('div.actions', { 'data-key': 'actions' }, h('button.button.primary', verb), button('Cancel', () => close(key))));
}

/**
 * @param {string} key
 * @param {Draft} draft
 */
async function send(key, draft) {
  const sent = draft.values;
  draft.sending = true;
  try {
    await draft.submit(sent);
    draft.error = undefined;
    if (drafts.get(key) === draft && draft.values === sent) await close(key); // it stays if more was typed meanwhile
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    draft.error = error;
    await redraw();
  } finally {
    draft.sending = false;
  }
}
