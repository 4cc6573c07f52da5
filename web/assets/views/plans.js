import { hasEnded, heading, listPanel, noPlans, planRow } from '../lib/parts.js';

export default async function plansView(route) {
  const { plans } = await route.status;
  const ended = plans.filter(hasEnded).reverse();
  return {
    title: 'Plans',
    body: plans.length ? [heading('Plans'), listPanel('Open', plans.filter(plan => !hasEnded(plan)), planRow), listPanel('Ended', ended, planRow)] : noPlans(),
  };
}
