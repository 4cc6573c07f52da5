import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { agent, badge, code, crumbs, empty, heading, listPanel, panel, row, when } from '../lib/parts.js';
import { prose } from '../lib/prose.js';
import { amend } from '../lib/route.js';

export default async function artifactView({ id, query }) {
  const artifact = await get(`artifacts/${id}`, { version: query.version, html: true });
  const owner = ['task', 'phase', 'plan'].find(noun => artifact[`${noun}_id`]);
  const ownerID = artifact[`${owner}_id`];
  return {
    title: artifact.title,
    body: [
      crumbs([`${owner}/${ownerID}`, `${owner} ${ownerID}`]),
      heading(artifact.title, badge('type', artifact.type)),
      h('div.columns',
        h('div', panel(`Version ${artifact.version}`, prose(artifact, 'body') ?? empty('This artifact is a file in the repository.', code(artifact.path)))),
        h('aside', listPanel('Versions', artifact.versions.toReversed(), ({ version, author, at }) =>
          row(amend({ version }), h('span.title', `Version ${version}`), agent(author), when(at))))),
    ],
  };
}
