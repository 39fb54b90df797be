import { compact, uniqBy } from 'lodash';
import type { ReportedTables } from '../../../catalog/tables/reportedTables';
import type { Report, ReportedCheck } from '../../reports/Report';
import { fingerprint } from '../names';
import { parseEvent, type Job, type RunEvent } from './parseEvent';
import { toChecks } from './toChecks';
import { toAncestorRun, toRun } from './toRun';
import { toTables } from './toTables';

const NO_RUN = 'An event of type OTHER, or of none, does not change a run.';
const OF_RUNS = 'OpenLineage';

/** What an event says of one job. */
export interface JobReport {
  job: Job;
  report: Report;
  tables: ReportedTables;
}

function groupOfRun(runId: string): string {
  return `OpenLineage run ${fingerprint(runId)}`;
}

/** A later run of the job says nothing of the assertions that come apart from its runs. */
function checksOf(event: RunEvent, runId: string): ReportedCheck[] {
  const groups = event.type === 'OTHER' ? [] : [OF_RUNS, groupOfRun(runId)];
  return toChecks(event).map(check => ({ ...check, groups }));
}

function ownReport(event: RunEvent): Report {
  const { runId, time: at } = event;
  const run = toRun(event);
  const listing = { group: OF_RUNS, at, kept: [groupOfRun(runId)] };
  return {
    ...(run ? { run } : { note: NO_RUN }),
    ...(run?.status === 'succeeded' && !run.partial && { listings: [listing] }),
    checks: checksOf(event, runId),
    at,
  };
}

/**
 * Reads an OpenLineage run event, for its own job and those that it is part
 * of. Throws an `InputError` that names the field at fault.
 */
export function readLineageEvent(body: unknown): JobReport[] {
  const event = parseEvent(body);
  if (!event) {
    return [];
  }
  // dbt numbers a model's statements, so one that failed may never run again under its name.
  const ancestors =
    event.dbtJobType === 'SQL' ? [] : compact([event.parent, event.root]);
  const named = {
    at: event.time,
    reads: toTables(event.inputs),
    writes: toTables(event.outputs),
  };
  const own = ownReport(event);
  const reports = [
    {
      job: event.job,
      report: own,
      tables: { ...named, runId: event.runId, endsRun: !!own.listings },
    },
    ...ancestors.map(ancestor => ({
      job: ancestor.job,
      report: {
        run: toAncestorRun(event, ancestor),
        checks: checksOf(event, ancestor.run.runId),
        at: event.time,
      },
      tables: { ...named, runId: ancestor.run.runId, endsRun: false },
    })),
  ];
  return uniqBy(reports, ({ job }) =>
    JSON.stringify([job.namespace, job.name]),
  );
}
