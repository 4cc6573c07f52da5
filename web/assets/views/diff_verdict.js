// The verdict on a change. It always names the commit on the screen, so the server refuses it for any other.

import { button, prompt, run } from '../lib/act.js';
import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural } from '../lib/format.js';
import { code, command, panel } from '../lib/parts.js';
import { obstacle } from '../lib/records.js';
import { canWrite } from '../lib/session.js';
import { countUnsent } from './diff_comments.js';

/** @typedef {{id: number, status: string, capped?: boolean}} Task */
/** @typedef {{kind: string, reason: string, fix?: string}} Obstacle */

/** @param {Task} task */
export const awaitsVerdict = task => task.status === 'review' || Boolean(task.capped);

/**
 * Offers only the verdicts that would not be refused.
 * @param {Task} task
 * @param {string | undefined} commit the change on the screen, if the task has one
 * @param {Obstacle[]} all what the judge has found
 */
export async function verdictPanel(task, commit, all) {
  const { barred } = await get(`tasks/${task.id}/approver`);
  const obstacles = [...all.filter(o => o.kind !== 'review'), ...(barred ? [{ kind: 'own', reason: barred }] : [])];
  const waivable = !barred && obstacles.some(o => o.kind === 'gate');
  const approvable = obstacles.every(o => o.kind === 'capped');
  const rejectable = task.status === 'review';
  const named = commit ? `${task.id} --commit ${commit.slice(0, 12)}` : task.id;
  const buttons = () => [
    approvable && button('Approve', () => approve(task, commit, false), { look: 'primary', hotkey: 'A' }),
    waivable && button('Waive the gates', () => approve(task, commit, true)),
    rejectable && button('Reject', () => reject(task, commit), { look: 'danger', hotkey: 'R' }),
  ];
  const commands = () => [
    approvable && command(`stint task approve ${named}`),
    waivable && command(`stint task approve ${named} --waive REASON`),
    rejectable && command(`stint task reject ${named} --body TEXT`),
  ];
  return panel('Verdict', obstacles.map(o => obstacle(withoutVerdict(o), `task/${task.id}`)),
    h('div.entry.actions.verdict', { 'data-key': 'verdict' }, canWrite() ? buttons() : commands()));
}

/** A remedy that is a verdict would not name the change on the screen. @param {Obstacle} o */
const withoutVerdict = o => (/^stint task (approve|reject) /.test(o.fix) ? { ...o, fix: undefined } : o);

/**
 * @param {Task} task
 * @param {string} commit
 */
function intro(task, commit) {
  const unsent = countUnsent(task.id);
  return commit && h('p.muted', 'This is about change ', code(commit.slice(0, 12)), '.', unsent > 0 && ` You have not sent ${plural(unsent, 'comment')}.`);
}

/**
 * @param {Task} task
 * @param {string} commit
 * @param {boolean} waiving
 */
function approve(task, commit, waiving) {
  const waiver = waiving ? [{ name: 'waive', label: 'Why the gates need not pass', required: true }] : [];
  prompt({
    title: `Approve #${task.id}`, intro: intro(task, commit), verb: 'Approve', fields: [...waiver, { name: 'body', label: 'Remarks, if any', long: true }],
    submit: ({ body, ...rest }) => run('task approve', { id: task.id, commit, ...rest, ...(body && { body }) }),
  });
}

/**
 * @param {Task} task
 * @param {string} commit
 */
function reject(task, commit) {
  prompt({
    title: `Reject #${task.id}`, intro: intro(task, commit), verb: 'Reject',
    fields: [{ name: 'body', label: 'What must change. The comments on lines go with it.', long: true, required: true }],
    submit: ({ body }) => run('task reject', { id: task.id, commit, body }),
  });
}
