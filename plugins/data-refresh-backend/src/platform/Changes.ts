import { EventEmitter } from 'node:events';
import type { RunStatus } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';

export interface IncidentChange {
  change: 'opened' | 'updated' | 'acknowledged' | 'closed';
  key: string;
  entityRef: string;
  check: string | null;
  causes: string[];
  ending: string | null;
  recovered: boolean;
}

interface Events {
  /** Something that a screen may show. */
  changed: [];
  queued: [];
  runEnded: [{ status: RunStatus; source: string }];
  incident: [IncidentChange];
}

/** Tells this replica's observers what has happened, once it is stored. */
export class Changes extends EventEmitter<Events> {
  emitOnCommit<Name extends keyof Events>(
    tx: Knex.Transaction,
    name: Name,
    ...details: Events[Name]
  ): void {
    const emit = (): boolean => (this as EventEmitter).emit(name, ...details);
    // Whoever began the transaction deals with its failure.
    tx.executionPromise.then(emit, () => {});
  }
}
