import type { IncomingMessage } from 'node:http';
import { ConflictError } from '@backstage/errors';
import {
  quote,
  type ArtifactQuery,
  type ArtifactReceipt,
} from 'backstage-plugin-data-refresh-common/internal';
import { readBody } from '../../discovery/dbt/readBody';
import { receiveArtifact } from '../../discovery/dbt/receiveArtifact';
import { DBT, type DiscoveryContext } from '../../discovery/Project';
import { requirePoster } from '../access/authorize';
import type { Caller } from '../access/Caller';

/** Takes in the files that dbt writes for a whole project. */
export class ArtifactOperations {
  constructor(private readonly context: DiscoveryContext) {}

  async post(
    caller: Caller,
    name: string,
    { dag, dagRun, task, attempt, runUrl }: ArtifactQuery,
    request: IncomingMessage,
  ): Promise<ArtifactReceipt> {
    const project = await requirePoster(this.context.projects, caller, name);
    if (project.type !== DBT) {
      throw new ConflictError(
        `Project ${quote(name)} is of type ${project.type}. Only a dbt project takes artifacts.`,
      );
    }
    const trusted = !caller.ref.startsWith('key:');
    const poster =
      dag && dagRun && task
        ? { dag, dagRun, task, attempt, trusted }
        : undefined;
    return caller.audited('run-report', { project: name }, async () =>
      receiveArtifact(this.context, project, await readBody(request), {
        task: poster,
        url: runUrl,
      }),
    );
  }
}
