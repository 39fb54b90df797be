import {
  quote,
  type Check,
} from 'backstage-plugin-data-refresh-common/internal';
import { hashOf } from '../../../platform/hashOf';
import { dayOf } from '../../../platform/time';
import { originOf, type QueriedSource } from '../../../query/sources/Source';
import { getStatuses } from '../../../verdict/status/findStatuses';
import {
  queueOf,
  type CheckRecord,
  type Finding,
} from '../../checks/CheckRecord';
import type { Subject } from '../../checks/Subject';
import type { SourceContext } from '../../SourceContext';
import { judgeMonitors } from '../judgeMonitors';
import type { Observation } from '../Learned';
import { readingOf } from '../monitorDatasets';
import type { MonitoredSubject } from '../recordMonitors';
import { getLearned, subjectKey } from '../records';
import type { Look } from './Look';
import { getChecksum } from './modelChecksums';
import { observeTable } from './observeTable';
import { takeScan } from './scanBudget';

/** Whether the table could be read, and what its monitors made of it. */
export type TableFinding = Finding & {
  look?: Look;
  monitored?: MonitoredSubject;
};

async function readTable(
  { db, sources, settings }: SourceContext,
  check: CheckRecord,
  subject: Subject,
  build?: number,
): Promise<TableFinding> {
  const { dashboardId, location, result } = check;
  const { table, rule, project } = check.definition as Check;
  const scan = rule.kind === 'table' && rule.scan;
  const source = queueOf(check);
  const checksum = project && (await getChecksum(db, dashboardId));
  const query = hashOf([source, table, scan, checksum]);
  const [before = { samples: [] }] = await getLearned(
    db,
    [dashboardId],
    subjectKey({ table }),
  );
  const { now, timezone: zone } = subject;
  const day = dayOf(now, settings.timezone);

  const observed = await observeTable({
    subject,
    table: table!,
    scan,
    query,
    learned: before,
    last:
      'memory' in before && result?.look?.query === query
        ? result.look
        : undefined,
    mayScan: async () => !project || takeScan(db, project, day),
  });
  const reading = readingOf(sources.get(source) as QueriedSource);
  const seen: Observation = { ...observed.seen, now, zone, query, reading };
  const monitored = {
    subject: { table },
    origin: originOf(sources, source),
    location,
    seen,
    before,
    ...judgeMonitors(before, seen),
  };
  if (!observed.look) {
    const { name, scansPerDay } = project!;
    const message = `It was not scanned: project ${quote(name)} has used its ${scansPerDay} scans for today.`;
    return { state: 'error', message, monitored };
  }
  const measured = seen.unchanged
    ? 'The table has not changed since it was measured.'
    : 'The table was measured.';
  return {
    state: 'passed',
    message: scan ? measured : "The table's metadata was read.",
    look: { ...observed.look, build },
    monitored,
  };
}

/** Judges a `table` check. A project's table is read once for each build. */
export async function judgeTableCheck(
  context: SourceContext,
  check: CheckRecord,
  subject: Subject,
): Promise<TableFinding> {
  const { dashboardId, definition, result } = check;
  if (!definition.project) {
    return readTable(context, check, subject);
  }
  const statuses = await getStatuses(context.db, [dashboardId]);
  const build = statuses.get(dashboardId)?.lastSuccessAt;
  if (!build) {
    return { state: 'pending', message: 'The table has not been built yet.' };
  }
  return build === result?.look?.build
    ? { state: 'passed', message: 'The table was read after its last build.' }
    : readTable(context, check, subject, build);
}
