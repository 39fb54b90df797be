import { linkSchema } from 'backstage-plugin-data-refresh-common/internal';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { compact, map, truncate } from 'lodash';
import type { CheckRecord } from '../../refresh/checks/CheckRecord';
import { urlOf, type RunRecord } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { getDatasets } from '../../verdict/dashboards/versions';
import { listNames } from '../../verdict/status/sentences';
import { describeMissing } from './missingName';
import type { Situation, Trouble } from './troubles';

const EVIDENCE_ROWS = 10;
const MAX_ERROR = 500;

/** What an alert can say beyond its troubles' own sentences, which anyone who sees the dashboard may read. */
export interface Details {
  dashboard: DashboardRecord;
  /** Absent if it belongs to an earlier holder of the dashboard's ref. */
  failedRun?: RunRecord;
  /** Which column or table the failed query lacks. */
  missing?: string;
}

export async function findDetails(
  db: Knex,
  { dashboard, status, failedRun: run }: Situation,
): Promise<Details> {
  const failedRun =
    run && (run.location === dashboard.location || dashboard.project)
      ? run
      : undefined;
  const { class: kind, detail } = failedRun?.failure ?? {};
  const [datasets] =
    kind === 'schema_drift' && !status.invalid
      ? await getDatasets(db, [status])
      : [[]];
  return {
    dashboard,
    failedRun,
    missing: describeMissing(detail ?? '', map(datasets, 'sql')),
  };
}

/** Whether a check's definition and its sources let its data into messages. */
function showsData(
  { dashboard }: Details,
  { definition, result }: CheckRecord,
): boolean {
  const { showRows, alerts } = definition;
  return (
    (showRows ?? alerts?.showRows ?? dashboard.alerts.showRows ?? true) &&
    !result!.origins.some(origin => origin.restricted)
  );
}

/** The words of the engine or tool, which can quote data. */
function errorOf(
  details: Details,
  { kind, check }: Trouble,
): string | undefined {
  const { dashboard, failedRun } = details;
  const ofRun =
    kind === 'failing' && !failedRun?.restricted && failedRun?.failure?.detail;
  const error =
    ofRun ||
    (check?.result && showsData(details, check) && check.result.detail);
  return dashboard.alerts.showErrors && error
    ? `Details: ${truncate(error, { length: MAX_ERROR })}`
    : undefined;
}

/**
 * Troubles as one route is told of them. Values and error text go only to the
 * routes that the definition names (`isNamed`). The names of columns go to every route.
 */
export function withDetails(
  details: Details,
  troubles: Trouble[],
  isNamed: boolean,
): Trouble[] {
  return troubles.map(trouble => {
    const { kind, check, text } = trouble;
    const { measured, columns } =
      (check?.result && showsData(details, check) && check.result) || {};
    const where =
      columns &&
      `See the ${columns.length === 1 ? 'column' : 'columns'} ${listNames(columns)}.`;
    const sentences = [
      text,
      kind === 'failing' && details.missing,
      ...(isNamed ? [measured, errorOf(details, trouble)] : [where]),
    ];
    return { ...trouble, text: compact(sentences).join(' ') };
  });
}

/** A check's rows, where those may be shown. */
export function evidenceOf(
  details: Details,
  troubles: Trouble[],
): AlertMessage['evidence'] {
  const check = troubles.find(
    trouble => trouble.check?.result?.evidence,
  )?.check;
  if (!check || !showsData(details, check)) {
    return undefined;
  }
  const { evidence } = check.result!;
  const columns = evidence!.columns.map(({ name }) => name);
  const text = (value: unknown): string | null =>
    value === null || typeof value === 'string' ? value : JSON.stringify(value);
  return {
    columns,
    rows: evidence!.rows
      .slice(0, EVIDENCE_ROWS)
      .map(row => columns.map(name => text(row[name]))),
    totalRows: evidence!.totalRows ?? evidence!.rows.length,
  };
}

/** The runbook, and the failed run in its tool or else the page of a discovered thing there. */
export function linksOf(
  { dashboard, failedRun }: Details,
  troubles: Trouble[],
): AlertMessage['links'] {
  const run = troubles
    .map(({ kind, check }) =>
      kind === 'failing' ? failedRun && urlOf(failedRun) : check?.result?.url,
    )
    .find(Boolean);
  const page =
    dashboard.project && linkSchema.safeParse(dashboard.links[0]?.url).data;
  const links = compact([
    dashboard.runbook && { title: 'Runbook', url: dashboard.runbook },
    run
      ? { title: 'The failed run', url: run }
      : page && { title: 'Its own page', url: page },
  ]);
  return links.length > 0 ? links : undefined;
}
