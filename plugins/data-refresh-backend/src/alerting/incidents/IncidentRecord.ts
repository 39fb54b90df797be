import { Table } from '../../platform/database/Table';

/** A stretch of trouble that people are told about once. */
export interface IncidentState {
  /** A check with its own route has incidents of its own. */
  check: string | null;
  key: string;
  openedAt: number;
  /** When the trouble began. */
  since: number;
  closedAt: number | null;
  ending: string | null;
  /** It opened within an hour of the last one closing, so it closes only after a healthy hour. */
  held: boolean;
  healthySince: number | null;
  /** What is wrong, in sentences. */
  causes: string[];
  /** The keys of the troubles that messages have gone out about. */
  announced: string[];
  /** The routes that they went to. */
  told: string[];
  reachedNobody: boolean;
  remindAt: number | null;
  acknowledgedAt: number | null;
  acknowledgedBy: string | null;
}

export interface IncidentRecord extends IncidentState {
  id: number;
  dashboardId: number;
}

export const incidentsTable = new Table<IncidentRecord>({
  id: 'number',
  dashboardId: 'number',
  check: 'text',
  key: 'text',
  openedAt: 'number',
  since: 'number',
  closedAt: 'number',
  ending: 'text',
  held: 'boolean',
  healthySince: 'number',
  causes: 'json',
  announced: 'json',
  told: 'json',
  reachedNobody: 'boolean',
  remindAt: 'number',
  acknowledgedAt: 'number',
  acknowledgedBy: 'text',
});
