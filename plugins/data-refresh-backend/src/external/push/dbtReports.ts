import { map } from 'lodash';
import { column, Table } from '../../platform/database/Table';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import {
  NO_EVIDENCE,
  takeIn,
  withManifest,
  withResults,
  type Evidence,
} from '../formats/dbt/Evidence';
import type { Artifact, Manifest } from '../formats/dbt/parseArtifact';
import { readDbtArtifact } from '../formats/dbt/readDbtArtifact';
import { wantedModels } from '../reports/standing';
import type { Report } from '../reports/Report';

/** Only a dashboard with `target.models` has a row. */
const evidenceTable = new Table('dbt_evidence', {
  dashboardId: column.number,
  version: column.number,
  evidence: column.json<Evidence>(),
});

async function loadEvidence(
  { tx, get }: LockedStatuses,
  ids: number[],
): Promise<Map<number, Evidence>> {
  const rows = await evidenceTable.find(tx, { dashboardId: ids });
  return new Map(
    rows
      .filter(row => row.version === get(row.dashboardId).version)
      .map(row => [row.dashboardId, row.evidence]),
  );
}

async function saveEvidence(
  { tx, get }: LockedStatuses,
  dashboard: DashboardRecord,
  evidence: Evidence,
): Promise<void> {
  const { dashboardId, version } = get(dashboard.id);
  if (wantedModels(dashboard).length === 0) {
    await evidenceTable.where(tx, { dashboardId }).delete();
  } else {
    const row = { dashboardId, version: version!, evidence };
    await evidenceTable.upsert(tx, [row], 'dashboardId');
  }
}

/** The report of an artifact, and then those of any earlier results that it makes count. */
export async function readDbtReports(
  locked: LockedStatuses,
  dashboard: DashboardRecord,
  artifact: Artifact | Manifest,
): Promise<Report[]> {
  const wanted = wantedModels(dashboard);
  if (wanted.length === 0) {
    return [readDbtArtifact(artifact)];
  }
  const { id } = dashboard;
  const before = (await loadEvidence(locked, [id])).get(id) ?? NO_EVIDENCE;
  const report = readDbtArtifact(artifact, wanted, before.tested);
  const { reports, rest } =
    artifact.type === 'manifest'
      ? takeIn(withManifest(before, artifact), wanted)
      : {
          reports: [],
          rest: withResults(before, artifact, wanted, !!report.run),
        };
  await saveEvidence(locked, dashboard, rest);
  return [report, ...reports];
}

/** By dashboard, the earlier results that count after an edit of `target.models`. */
export async function takeInEvidence(
  locked: LockedStatuses,
  dashboards: DashboardRecord[],
): Promise<Map<number, Report[]>> {
  const stored = await loadEvidence(locked, map(dashboards, 'id'));
  const taken = new Map<number, Report[]>();
  for (const dashboard of dashboards.filter(({ id }) => stored.has(id))) {
    const { reports, rest } = takeIn(
      stored.get(dashboard.id)!,
      wantedModels(dashboard),
    );
    await saveEvidence(locked, dashboard, rest);
    taken.set(dashboard.id, reports);
  }
  return taken;
}
