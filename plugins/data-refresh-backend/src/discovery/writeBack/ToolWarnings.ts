import { ToolError } from 'backstage-plugin-data-refresh-node';
import { isEqual, map } from 'lodash';
import { keepFault, ToolFault } from '../../external/watch/ToolConnection';
import type { Watchers } from '../../external/watch/Watchers';
import type { Settings } from '../../platform/config/readSettings';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { formatTime } from '../../platform/time';
import type { Board } from '../../verdict/board/Board';
import type { Assessed } from '../../verdict/board/BoardView';
import { BackgroundWork } from '../BackgroundWork';
import type { DiscoveryContext } from '../Project';
import { isDue } from '../ToolListings';
import { findAffected } from './findAffected';

/** A row means that the tool may be showing warnings. */
const warningsTable = new Table('tool_warnings', {
  source: column.text,
  /** By the id of each item or part with a warning, since when it has had one. */
  noticed: column.json<Record<string, number>>(),
  /** When the tool was last asked to show these. Null until it has answered. */
  askedAt: column.number.orNull,
  /** Why that failed. */
  error: column.text.orNull,
});

export const findToolWarnings = warningsTable.find;

/** It names nothing, since the tool's readers need not be the portal's. */
function warningOf(noticedAt: number, settings: Settings): string {
  return `Data Refresh: this data may be out of date or wrong. The trouble was noticed at ${formatTime(noticedAt, settings)}. See ${settings.pageUrl}`;
}

/** Shows trouble in the tools of the projects with `writeBack`, on the replica that holds each tool's lease. */
export class ToolWarnings {
  private readonly work: BackgroundWork;
  /** By source, the verdicts that its warnings were last compared with. */
  private readonly compared = new Map<string, readonly Assessed[]>();

  constructor(
    private readonly context: DiscoveryContext,
    private readonly board: Board,
    private readonly watchers: Watchers,
  ) {
    this.work = new BackgroundWork(context.logger);
  }

  /** Starts on whatever is due, without waiting for any tool. */
  wake(): void {
    for (const { name, kind } of this.context.sources.values()) {
      if (kind === 'watched') {
        this.work.start(`show warnings in source ${name}`, () =>
          this.showIfDue(name),
        );
      }
    }
  }

  idle(): Promise<void> {
    return this.work.idle();
  }

  private async showIfDue(source: string): Promise<void> {
    const { db, clock, projects } = this.context;
    // Together, or each project of a source would remove the others' warnings.
    const writers = [...projects.valid.values()].filter(
      project => project.writeBack && project.source === source,
    );
    const [record] = await warningsTable.find(db, { source });
    // A project with a mistake in its config may still want the warnings that it has.
    const isIdle =
      writers.length === 0 && (!record || projects.mistaken.size > 0);
    if (isIdle || !(await this.watchers.holds(source))) {
      return;
    }

    const view = await this.board.read();
    const verdicts = view.in('all');
    const due = isDue(Math.min(...map(writers, 'every')), clock(), record);
    if (!due && this.compared.get(source) === verdicts) {
      return;
    }
    const affected = await findAffected(
      this.context,
      view,
      map(writers, 'name'),
    );
    const noticed = Object.fromEntries(
      affected.map(id => [id, record?.noticed[id] ?? clock()]),
    );
    if (due || !isEqual(noticed, record?.noticed) || writers.length === 0) {
      await this.show({
        source,
        noticed,
        askedAt: null,
        error: record?.error ?? null,
      });
    }
    this.compared.set(source, verdicts);
    if (writers.length === 0) {
      await warningsTable.where(db, { source, error: null }).delete();
    }
  }

  private async show(record: RecordOf<typeof warningsTable>): Promise<void> {
    const { source, noticed } = record;
    const { db, clock, settings } = this.context;
    // First, so that a replica which dies while it writes leaves nothing behind for good.
    await warningsTable.upsert(db, [record], 'source');
    const warnings = new Map(
      Object.entries(noticed).map(([id, at]) => [id, warningOf(at, settings)]),
    );
    const outcome = await this.watchers
      .call(source, session => {
        if (!session.showWarnings) {
          throw new ToolError('refused', 'Its module cannot show warnings.');
        }
        return session.showWarnings(warnings);
      })
      .catch(keepFault);
    const error = outcome instanceof ToolFault ? outcome.message : null;
    await warningsTable.update(db, { source }, { askedAt: clock(), error });
  }
}
