import { difference, min } from 'lodash';
import type { PartReport, ReportedRun } from '../../reports/Report';
import { namer } from '../names';
import { withoutUnknowns } from '../fields';
import { groupsOf, type Scope } from './listings';
import { isDbt2, type Artifact, type Result } from './parseArtifact';

const MAX_FAULTS_SHOWN = 10;

/** dbt chose not to build the model, which is neither a refresh nor a fault. */
export function wasLeftAlone({ status }: Result): boolean {
  return status === 'no-op' || status === 'reused';
}

export function stateOf(node: Result): PartReport['state'] {
  // dbt 2 gives `warn` to a model that it built with a warning.
  if (node.status === 'success' || node.status === 'warn') {
    return 'succeeded';
  }
  return node.status === 'skipped' || wasLeftAlone(node)
    ? 'cancelled'
    : 'failed';
}

export function isFault(node: Result): boolean {
  return stateOf(node) !== 'succeeded' && !wasLeftAlone(node);
}

function toStreams(models: Result[], scope: Scope): PartReport[] {
  const nameOf = namer(
    models,
    ({ name, suffix }) => (suffix ? `${name}.${suffix}` : name),
    model => model.unique_id,
  );
  return models.map(model =>
    withoutUnknowns({
      id: model.unique_id,
      name: nameOf(model),
      groups: groupsOf(model.unique_id, scope),
      isAside: model.kind !== 'model' || undefined,
      reused: wasLeftAlone(model) || undefined,
      state: stateOf(model),
      rows: model.adapter_response?.rows_affected,
      startedAt: model.startedAt,
      finishedAt: model.finishedAt,
    }),
  );
}

function describeFaults(faults: Result[]): string {
  // A skip is only the consequence of another fault, so it goes last.
  const lines = [
    ...faults.filter(fault => fault.status !== 'skipped'),
    ...faults.filter(fault => fault.status === 'skipped'),
  ]
    .slice(0, MAX_FAULTS_SHOWN)
    .map(({ name, status, message }) =>
      [name, status, message].filter(Boolean).join(': '),
    );
  const more = faults.length - lines.length;
  return [...lines, ...(more ? [`and ${more} more`] : [])].join('\n');
}

function startOf(artifact: Artifact, models: Result[]): number | undefined {
  const { metadata } = artifact;
  // dbt 2 adds up the times of nodes that ran side by side.
  const seconds = isDbt2(artifact) ? undefined : artifact.elapsed_time;
  const end = metadata.generated_at;
  const starts = [
    metadata.invocation_started_at,
    seconds ? end - Math.round(seconds * 1000) : undefined,
    ...models.map(model => model.startedAt),
  ];
  return (
    min(starts.filter(time => time && time > 0 && time <= end)) ?? undefined
  );
}

/** dbt gives no overall status: a run succeeded if `models` and its hooks all did. */
export function toRun(
  artifact: Artifact,
  models: Result[],
  allModels: Result[],
  scope: Scope,
  missing: string[],
): ReportedRun {
  const { invocation_id: id, generated_at: finishedAt } = artifact.metadata;
  const hooks = artifact.results.filter(
    node => node.kind === 'operation' && isFault(node),
  );
  const faults = [...models.filter(isFault), ...hooks];
  const unwanted = difference(allModels, models);
  // Only a build takes in seeds and snapshots as well as models.
  const isWhole = (scope.kinds?.length ?? 0) > 1 && missing.length === 0;
  return withoutUnknowns<ReportedRun>({
    // The schemas allow a null id; the time also identifies a repeat.
    id: id || `dbt-${finishedAt}`,
    status: faults.length ? 'failed' : 'succeeded',
    startedAt: startOf(artifact, models),
    finishedAt,
    partial: !isWhole || undefined,
    streams: toStreams([...models, ...hooks], scope),
    unwanted: unwanted.length ? toStreams(unwanted, scope) : undefined,
    warnings: missing.length
      ? [`This run did not build ${missing.join(', ')}.`]
      : undefined,
    message: faults.length ? describeFaults(faults) : undefined,
  });
}
