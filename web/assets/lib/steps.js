// Next steps. The rules name them as command lines, which a page that can write shows as buttons.

import { act, button, prompt, run } from './act.js';
import { callOf } from './api.js';
import { h } from './dom.js';
import { command } from './parts.js';
import { href } from './route.js';
import { canWrite } from './session.js';

/** @typedef {import('./api.js').Call} Call */

/** The labels of the commands whose last word does not say enough. @type {Record<string, string>} */
const labels = {
  'task verify': 'Run the gates', 'phase verify': 'Run the gates', verify: 'Run the gates',
  'task attest': 'Sign the gate', 'phase attest': 'Sign the gate', 'task done': 'Finish', 'note add': 'Add a note',
};

/** The pages that show what a command would print. @type {Record<string, (args: Call['args']) => [string, string]>} */
const pages = {
  'task show': ({ id }) => [`task/${id}`, 'See the task'],
  'task why': ({ id }) => [`task/${id}`, 'See why'],
  'task diff': ({ id }) => [`task/${id}/diff`, 'Read the change'],
  'phase show': ({ id }) => [`phase/${id}`, 'See the phase'],
  'plan show': ({ plan }) => [`plan/${plan}`, 'See the plan'],
};

/** @param {Call} call */
function labelOf({ path }) {
  const verb = path.split(' ').at(-1);
  return labels[path] ?? verb[0].toUpperCase() + verb.slice(1);
}

/**
 * Shows a next step: as a button if the page can take it, and otherwise as a command to copy.
 * @param {string | undefined} line a remedy, as a reply has it
 * @param {import('./act.js').ButtonOptions & {label?: string}} [options]
 */
export function step(line, options = {}) {
  if (!line) return null;
  const call = callOf(line);
  if (canWrite() && call?.changes) {
    const label = options.label ?? labelOf(call);
    return button(label, () => take(call, label), { title: line, ...options });
  }
  const page = canWrite() && pages[call?.path]?.(call.args);
  if (page) return h('a.button', { href: href(page[0]) }, page[1]);
  return call || /^(stint|git) [^;,]*$/.test(line) ? command(line) : h('span.advice', line);
}

/**
 * @param {Call} call
 * @param {string} label
 */
function take({ path, summary, args, blanks }, label) {
  if (!blanks) return act(path, args);
  const fields = blanks.map(({ name, help, long, choices }) => ({
    name, long, required: true, label: help[0].toUpperCase() + help.slice(1),
    options: choices?.map(choice => /** @type {[string, string]} */ ([choice, choice])),
  }));
  return prompt({ title: summary, fields, verb: label, submit: values => run(path, { ...args, ...values }) });
}

/**
 * Shows why something was refused: the judge's obstacles if it has given any, each with its remedy.
 * @param {import('./api.js').Refusal} error
 */
export function refusal({ message, hint, data }) {
  /** @type {{reason?: string, problem?: string, fix?: string}[]} */
  const obstacles = data?.obstacles?.length > 1 ? data.obstacles : [];
  return h('div.refusal', h('p', { dir: 'auto' }, message),
    obstacles.length ? h('ul', obstacles.map(o => h('li', o.reason ?? o.problem, ' ', step(o.fix)))) : step(hint));
}
