import { get } from './api.js';
import { h } from './dom.js';
import { crumbs, taskNumber } from './parts.js';

/**
 * The crumbs down to what a note or an artifact belongs to: a task, a phase, a plan, or else the project.
 * @param {{task_id?: number, phase_id?: number, plan_id?: number}} record
 * @param {{project: {name: string}, plans: {id: number, slug: string, title: string}[]}} status
 */
export async function ownerCrumbs({ task_id, phase_id, plan_id }, { project, plans }) {
  const planLink = (/** @type {number} */ id) => plans.filter(plan => plan.id === id).map(plan => [`plan/${plan.slug}`, plan.title]);
  if (task_id) {
    const { plan, phase, task } = await get(`tasks/${task_id}`, { fields: 'plan,phase,task' });
    const label = [taskNumber(task.id), ' ', h('bdi', task.title)];
    return crumbs(...planLink(plan.id), [`phase/${phase.id}`, phase.title], [`task/${task.id}`, label]);
  }
  if (phase_id) {
    const phase = await get(`phases/${phase_id}`, { fields: 'plan_id,title' });
    return crumbs(...planLink(phase.plan_id), [`phase/${phase_id}`, phase.title]);
  }
  return crumbs(['', project.name], ...planLink(plan_id));
}
