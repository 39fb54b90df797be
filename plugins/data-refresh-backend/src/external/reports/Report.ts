import type { CheckState } from 'backstage-plugin-data-refresh-common';
import type { RunReport } from 'backstage-plugin-data-refresh-node';

/** The result of a test that another tool has run. */
export interface ReportedCheck {
  /** Stable from run to run, and at most 200 characters. */
  name: string;
  state: CheckState;
  severity: 'error' | 'warn';
  /** Anyone may see it, so it holds none of the data. */
  message: string;
  /** The tool's own words, for those who may read the data. */
  detail?: string;
  /** How many rows it found at fault. */
  totalRows?: number;
}

/** What one request has told us about one dashboard. */
export interface Report {
  /** Absent if what happened was no refresh. */
  run?: RunReport;
  checks?: ReportedCheck[];
  /** When its sender says that it was so, which orders reports of the same thing. */
  at?: number;
  /** For the sender: why it counts as no refresh, or what else was left out. */
  note?: string;
}
