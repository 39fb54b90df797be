import type {
  RunReport,
  StreamReport,
} from 'backstage-plugin-data-refresh-node';
import { min } from 'lodash';
import { namer } from '../names';
import { withoutUnknowns } from '../fields';
import type { Artifact, Result } from './parseArtifact';

const MAX_FAULTS_SHOWN = 10;

function stateOf({ status }: Result): StreamReport['state'] {
  if (status === 'success') {
    return 'succeeded';
  }
  return status === 'skipped' ? 'cancelled' : 'failed';
}

function toStreams(models: Result[]): StreamReport[] {
  const nameOf = namer(
    models,
    ({ name, suffix }) => (suffix ? `${name}.${suffix}` : name),
    model => model.unique_id,
  );
  return models.map(model =>
    withoutUnknowns({
      name: nameOf(model),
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

function startOf(
  { metadata, elapsed_time: seconds }: Artifact,
  models: Result[],
): number | undefined {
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
  warnings: string[],
): RunReport {
  const { invocation_id: id, generated_at: finishedAt } = artifact.metadata;
  const hooks = artifact.results.filter(({ kind }) => kind === 'operation');
  const faults = [...models, ...hooks].filter(
    ({ status }) => status !== 'success',
  );
  return withoutUnknowns<RunReport>({
    // The schemas allow a null id; the time also identifies a repeat.
    id: id || `dbt-${finishedAt}`,
    status: faults.length ? 'failed' : 'succeeded',
    startedAt: startOf(artifact, models),
    finishedAt,
    streams: toStreams(models),
    warnings: warnings.length ? warnings : undefined,
    message: faults.length ? describeFaults(faults) : undefined,
  });
}
