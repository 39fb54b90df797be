import { sumBy } from 'lodash';
import type { ReportedRun } from '../../reports/Report';
import { fingerprint, namer } from '../names';
import { withoutUnknowns } from '../fields';
import type { Ancestor, Dataset, RunEvent } from './parseEvent';

const STATUSES = {
  START: 'running',
  RUNNING: 'running',
  COMPLETE: 'succeeded',
  FAIL: 'failed',
  ABORT: 'cancelled',
} as const;

/** A dataset listed twice is one dataset, whose counts must not be added up. */
function distinct(datasets: Dataset[]): Dataset[] {
  const byId = new Map<string, Dataset>();
  for (const dataset of datasets) {
    const id = JSON.stringify([dataset.namespace, dataset.name]);
    byId.set(id, { ...byId.get(id), ...withoutUnknowns(dataset) });
  }
  return [...byId.values()];
}

/** Undefined for `OTHER`, which may come before, after or without any run. */
export function toRun(event: RunEvent): ReportedRun | undefined {
  if (event.type === 'OTHER') {
    return undefined;
  }
  const status = STATUSES[event.type];
  const outputs = distinct(event.outputs);
  const sized = outputs.filter(output => output.bytes !== undefined);
  const nameOf = namer(
    outputs,
    ({ name }) => name,
    // A namespace is often a database's address, which not everyone may see.
    ({ name, namespace }) => `${name} (${fingerprint(namespace)})`,
  );
  const hasGoneWrong = status === 'failed' || status === 'cancelled';
  return withoutUnknowns<ReportedRun>({
    id: event.runId,
    status,
    statusAt: event.type === 'RUNNING' ? undefined : event.time,
    // dbt's events do not say whether the command had a selection.
    partial: event.dbtJobType === 'JOB' || undefined,
    startedAt: event.type === 'START' ? event.time : undefined,
    finishedAt: status === 'running' ? undefined : event.time,
    bytes: sized.length ? sumBy(sized, 'bytes') : undefined,
    streams: outputs.map(output =>
      withoutUnknowns({
        name: nameOf(output),
        state: status,
        rows: output.rows,
      }),
    ),
    message: hasGoneWrong ? event.error : undefined,
  });
}

/** What an event says of a run that its own run is part of. */
export function toAncestorRun(
  event: RunEvent,
  ancestor: Ancestor,
): ReportedRun | undefined {
  const { type, time, job, dbtJobType } = event;
  if (type === 'OTHER' || type === 'RUNNING') {
    return undefined;
  }
  const isDbtNode =
    ancestor === event.parent && !!dbtJobType && dbtJobType !== 'JOB';
  return withoutUnknowns<ReportedRun>({
    id: ancestor.run.runId,
    status: 'running',
    queuedAt: time,
    partial: isDbtNode || undefined,
    message:
      type === 'FAIL' && event.error
        ? `${job.name}: ${event.error}`
        : undefined,
    child: {
      id: `${job.name} (${fingerprint(job.namespace)})`,
      name: job.name,
      state: STATUSES[type],
      at: time,
      ...(isDbtNode && {
        groups: ['dbt event'],
        isAside: dbtJobType !== 'MODEL',
      }),
    },
  });
}
