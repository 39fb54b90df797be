import { parseEntityRef } from '@backstage/catalog-model';
import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { map } from 'lodash';
import { findReaderNotes } from '../../alerting/incidents/events';
import type { Context } from '../../platform/Context';
import type { Board } from '../../verdict/board/Board';
import { findVerdictSince } from '../../verdict/history/findVerdictSince';
import { isInMaintenance } from '../../verdict/status/deadlines';
import type { Caller } from '../access/Caller';
import type { ReaderStatus } from '../readers/statusPage';
import { causesOf } from '../reads/standings';

const NOTES_SHOWN = 3;

/** What is shown with no sign-in, to whoever has a dashboard's badge or status key. */
export class ReaderOperations {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
  ) {}

  async badge(
    caller: Caller,
    entityRef: string,
  ): Promise<{ verdict: Verdict; age: number | null }> {
    const { dashboard } = await caller.require(entityRef);
    const view = await this.board.read();
    const { verdict, lastSuccessAt } = view.require(dashboard.id);
    return { verdict, age: lastSuccessAt && view.now - lastSuccessAt };
  }

  async status(caller: Caller, entityRef: string): Promise<ReaderStatus> {
    const { context } = this;
    const { id, title, owner } = (await caller.require(entityRef)).dashboard;
    const view = await this.board.read();
    const { now } = view;
    const assessed = view.require(id);
    const { verdict, status } = assessed;
    const causes = map(causesOf(view, assessed), 'id');
    const [since, notes] = await Promise.all([
      findVerdictSince(context, id, verdict),
      findReaderNotes(context.db, [id, ...causes]),
    ]);
    return {
      title,
      team: owner && parseEntityRef(owner).name,
      verdict,
      since,
      refreshedAt: assessed.lastSuccessAt,
      nextRunAt: assessed.lapsed ? null : assessed.nextRunAt,
      maintenanceUntil: isInMaintenance(status, now)
        ? status.maintenance!.until
        : null,
      notes: notes.slice(0, NOTES_SHOWN),
      now,
      timezone: context.settings.timezone,
    };
  }
}
