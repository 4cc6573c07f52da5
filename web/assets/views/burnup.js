import { get } from '../lib/api.js';
import { countTicks, legend, timeScale, timeTicks } from '../lib/axis.js';
import { now } from '../lib/clock.js';
import { filters, planMenu } from '../lib/controls.js';
import { h, svg } from '../lib/dom.js';
import { moment, number, plural } from '../lib/format.js';
import { empty, heading } from '../lib/parts.js';

export default async function burnUpView({ query, status }) {
  const [{ plans }, data] = await Promise.all([status, get('burnup', { plan: query.plan })]);
  const points = data.map(point => ({ ...point, at: Date.parse(point.at) }));
  return {
    title: 'Burn-up',
    body: [
      heading('Burn-up', filters(planMenu(query, plans))),
      points.length ? [figures(points.at(-1)), chart(points), legend(['todo', 'in scope'], ['done', 'done'])] : empty('There are no tasks to chart yet.'),
    ],
  };
}

const figures = ({ scope, done }) =>
  h('div.tiles', [[number(scope), 'in scope'], [number(done), 'done'], [number(scope - done), 'left'], [`${Math.floor((100 * done) / (scope || 1))}%`, 'complete']]
    .map(([figure, name]) => h('div.tile', h('strong', figure), h('span', name))));

function chart(points) {
  const last = points.at(-1);
  const end = last.done < last.scope ? Math.max(now(), last.at) : last.at;
  const x = timeScale(points[0].at, end + (end - points[0].at) / 50);
  const counts = countTicks(Math.max(...points.map(point => point.scope)));
  const y = n => 100 - (100 * n) / counts.at(-1);
  const series = (name, state) => {
    const steps = `M0 ${y(points[0][name])}${points.map(point => `H${x(point.at)}V${y(point[name])}`).join('')}H100`;
    return svg('g', { class: state }, svg('path.area', { d: `${steps}V100H0Z` }), svg('path.line', { d: steps }));
  };
  const reading = (point, i) => svg('rect.reading', { x: x(point.at), width: (points[i + 1] ? x(points[i + 1].at) : 100) - x(point.at), height: 100 },
    svg('title', `${moment(point.at)}: ${number(point.done)} of ${number(point.scope)} done`));
  return h('section.panel', h('div.burnup',
    timeTicks(x),
    counts.map(n => h('span.level', { style: { top: `${y(n)}%` } }, h('span', number(n)))),
    svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': `${last.done} of ${plural(last.scope, 'task')} done` },
      series('scope', 'todo'), series('done', 'done'), points.map(reading))));
}
