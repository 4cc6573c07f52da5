// Next steps. The rules name them as command lines, which a page that can write shows as buttons.

import { act, button, prompt, run } from './act.js';
import { callOf, post } from './api.js';
import { h } from './dom.js';
import { plural } from './format.js';
import { code, command } from './parts.js';
import { href } from './route.js';
import { canWrite } from './session.js';
import { toast } from './toast.js';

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
  if (!blanks) return path === 'phase land' ? land(args) : act(path, args);
  const fields = blanks.map(({ name, help, long, choices }) => ({
    name, long, required: true, label: help[0].toUpperCase() + help.slice(1),
    options: choices?.map(choice => /** @type {[string, string]} */ ([choice, choice])),
  }));
  return prompt({ title: summary, fields, verb: label, submit: values => run(path, { ...args, ...values }) });
}

/** Says first what would land, and where, since that moves a branch of the user's. @param {Call['args']} args */
async function land(args) {
  const preview = await post('phase land', { ...args, 'dry-run': true }).catch(error => void toast(refusal(error), { lasting: true }));
  if (!preview) return;
  const { phase_id, branch, files, tasks } = preview.data;
  prompt({
    title: `Land phase ${phase_id}`, verb: 'Land', fields: [],
    intro: h('p', `This runs the gates, and then commits ${plural(files.length, 'file')} of ${plural(tasks.length, 'task')} to `, code(branch), '.'),
    submit: async () => toast(['Landed as ', code((await run('phase land', args)).data.commit.slice(0, 12)), '.']),
  });
}

/**
 * Shows why something was refused: the judge's obstacles if it has given any, each with its remedy.
 * @param {import('./api.js').Refusal} error
 */
export function refusal({ message, hint, data }) {
  /** @type {{reason?: string, problem?: string, fix?: string}[]} */
  const obstacles = data?.obstacles?.length > 1 ? data.obstacles : [];
  return h('div.refusal', h('p', { dir: 'auto' }, message),
    obstacles.length ? h('ul', obstacles.map(o => h('li', o.reason ?? o.problem, ' ', step(o.fix)))) : !hint?.endsWith(' --help') && step(hint));
}
