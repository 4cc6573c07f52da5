// Lays out a graph without cycles from left to right, in columns and rows.

/** Splits a graph into its connected parts, the largest first. Each is { nodes, edges }. */
export function components(nodes, edges) {
  const leader = new Map(nodes.map(node => [node.id, node.id]));
  const find = id => (leader.get(id) === id ? id : leader.set(id, find(leader.get(id))).get(id));
  for (const { from, to } of edges) leader.set(find(to), find(from));
  const edgesOf = Map.groupBy(edges, edge => find(edge.from));
  return [...Map.groupBy(nodes, node => find(node.id))]
    .map(([id, members]) => ({ nodes: members, edges: edgesOf.get(id) ?? [] }))
    .sort((a, b) => b.nodes.length - a.nodes.length);
}

/** Maps each node's id to its { column, row }. The critical nodes share the top row. */
export function arrange({ nodes, edges }) {
  const [into, outOf] = [Map.groupBy(edges, edge => edge.to), Map.groupBy(edges, edge => edge.from)];
  const before = id => into.get(id)?.map(edge => edge.from) ?? [];
  const after = id => outOf.get(id)?.map(edge => edge.to) ?? [];
  const places = assignColumns(nodes, before, after);
  const columns = [...Map.groupBy(nodes, node => places.get(node.id).column)].sort(([a], [b]) => a - b).map(([, members]) => members);
  for (const members of columns) assignRows(members, places, before);
  for (const members of columns.toReversed()) assignRows(members, places, after);
  for (const members of columns) assignRows(members, places, before);
  return places;
}

function assignColumns(nodes, before, after) {
  const places = new Map();
  const place = id => {
    if (!places.has(id)) {
      places.set(id, { column: 0, row: 0 }); // so that a cycle in a damaged store ends
      places.get(id).column = Math.max(0, ...before(id).map(other => place(other).column + 1));
    }
    return places.get(id);
  };
  for (const { id } of nodes) place(id);
  for (const { id } of nodes) { // a node that waits for nothing stands next to what waits for it
    if (before(id).length === 0 && after(id).length > 0) place(id).column = Math.min(...after(id).map(other => place(other).column)) - 1;
  }
  return places;
}

/** Orders a column by the mean row of each node's neighbours, which keeps edges short. */
function assignRows(members, places, neighbours) {
  const pull = ({ id, critical }) => {
    const rows = neighbours(id).map(other => places.get(other).row);
    if (critical) return -1;
    return rows.length ? rows.reduce((a, b) => a + b) / rows.length : places.get(id).row;
  };
  members.map(node => [node.id, pull(node)]).sort(([, a], [, b]) => a - b).forEach(([id], row) => (places.get(id).row = row));
}
