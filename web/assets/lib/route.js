// All of the page's state is in its address: #/VIEW/ID/TAB?QUERY.

/**
 * @typedef {object} Route
 * @property {string} path
 * @property {string} view
 * @property {string} id
 * @property {string} tab
 * @property {Record<string, string>} query
 */

/** @returns {Route} */
export function currentRoute() {
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)/);
  const [view, id, tab] = path.split('/');
  return { path, view: view || 'overview', id, tab, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** Encodes the members that have a value, with a leading "?". */
export function queryString(query) {
  const params = new URLSearchParams(Object.entries(query).filter(([, value]) => value || value === 0));
  return params.size ? `?${params}` : '';
}

/** The address of a page, at the same point in time as this one. */
export const href = (path, query) => `#/${path}${queryString({ at: currentRoute().query.at, ...query })}`;

/** The address of this page with some of its query changed. */
export function amend(changes) {
  const { path, query } = currentRoute();
  return `#/${path}${queryString({ ...query, ...changes })}`;
}

/** The query for the store as a commit left it. @param {string} commit */
export const atCommit = commit => ({ at: commit.slice(0, 12) });

/**
 * The address of the most specific record that something names, or null. A deleted one is shown as it last was.
 * @param {{task_id?: number, phase_id?: number, plan_id?: number, last_seen_in?: string}} about
 */
export function hrefOf({ task_id, phase_id, plan_id, last_seen_in }) {
  const query = last_seen_in ? atCommit(last_seen_in) : {};
  if (task_id) return href(`task/${task_id}`, query);
  if (phase_id) return href(`phase/${phase_id}`, query);
  return plan_id ? href(`plan/${plan_id}`, query) : null;
}
