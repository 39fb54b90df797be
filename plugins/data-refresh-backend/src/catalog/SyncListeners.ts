import type { Knex } from 'knex';
import type { SourceContext } from '../refresh/SourceContext';
import type { DashboardRecord } from '../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../verdict/status/reconcile';

/** A dashboard that has another owner than before. */
export interface Handover {
  before: DashboardRecord;
  after: Pick<DashboardRecord, 'owner' | 'location'>;
}

/** What other rooms do about a change, in the transaction that stores it. */
export interface SyncListeners {
  /** The queries or the target of these locked dashboards have changed. */
  onNewVersions(locked: LockedStatuses, ids: number[]): Promise<void>;
  /** These locked dashboards have a valid definition that keeps its version. */
  onEdits(locked: LockedStatuses<SourceContext>, ids: number[]): Promise<void>;
  onHandovers(tx: Knex.Transaction, handovers: Handover[]): Promise<void>;
  /** These dashboards have a `catalogError` that their owners should hear of. */
  onCatalogErrors(
    tx: Knex.Transaction,
    dashboards: DashboardRecord[],
  ): Promise<void>;
}
