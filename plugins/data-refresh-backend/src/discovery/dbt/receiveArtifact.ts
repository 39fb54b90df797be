import type { ArtifactReceipt } from 'backstage-plugin-data-refresh-common';
import { parseHeader } from '../../external/formats/dbt/parseArtifact';

import type { DiscoveryContext, Project } from '../Project';
import { invocationOf, readBuild, type Task } from './Build';
import { deliverNews } from './deliverResults';
import { outlineOf } from './Outline';
import { parseManifest } from './parseManifest';
import { storeBuild, storeManifest } from './storeArtifacts';
import { toListing } from './toListing';

/** What ran dbt, as far as it has said. */
interface Sender {
  task?: Task;
  url?: string;
}

async function store(
  context: DiscoveryContext,
  project: Project,
  body: unknown,
  { task, url }: Sender,
): Promise<ArtifactReceipt> {
  const now = context.clock();
  const { type, metadata } = parseHeader(body);
  if (type === 'manifest') {
    const nodes = await parseManifest(body);
    const outline = outlineOf(nodes, Math.min(metadata.generated_at, now));
    const fate = await storeManifest(context, project, {
      invocation: invocationOf({ type, metadata }),
      outline,
      listing: toListing(nodes, outline, project.source),
    });
    return { type, nodes: outline.nodes.length, ...fate };
  }
  const build = await readBuild(body, { type, metadata }, context.sources, now);
  const results = build.results.map(result => ({
    ...result,
    task,
    url: result.outcome === 'bad' ? url : undefined,
  }));
  return {
    type: type === 'run-results' ? 'results' : 'freshness',
    nodes: build.results.length,
    ...(await storeBuild(context, project, { ...build, results })),
  };
}

/** Takes in one of dbt's artifacts. By the time it resolves, the entities that exist show it. */
export async function receiveArtifact(
  context: DiscoveryContext,
  project: Project,
  body: unknown,
  sender: Sender,
): Promise<ArtifactReceipt> {
  const received = await store(context, project, body, sender);
  await deliverNews(context, [project.name]);
  return received;
}
