import { map } from 'lodash';
import type { Context } from '../../platform/Context';
import { MINUTE, SECOND, Wait } from '../../platform/time';
import { findListed } from '../../verdict/dashboards/findListed';
import { askNow } from '../../verdict/status/askNow';
import { reconcileAll } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';
import type { ToolFault } from './ToolConnection';

const PROBE_EVERY = 20 * SECOND;

/** While a tool is down, has one of its targets asked often. When the tool is back, has all the others asked at once. */
export class ToolOutage {
  private probed?: string;
  /** Another target takes over if the probed one is no longer asked. */
  private readonly handOver: Wait;
  /** It starts as true, since the tool may have gone down before this replica watched it. */
  private mayBeDown = true;

  constructor(
    private readonly context: Context,
    private readonly source: string,
  ) {
    this.handOver = new Wait(context.clock);
  }

  /** The longest that a target which has met a fault may be left alone. */
  pauseAfter(fault: ToolFault, target: unknown): number {
    this.mayBeDown ||= fault.shared;
    const key = JSON.stringify(target);
    if (
      fault.kind !== 'unreachable' ||
      (key !== this.probed && !this.handOver.isOver)
    ) {
      return Infinity;
    }
    this.probed = key;
    this.handOver.start(MINUTE);
    return PROBE_EVERY;
  }

  /** Takes note of an answer about some dashboards, whose statuses are from before it. */
  async answered(asked: Status[]): Promise<void> {
    const isSilent = ({ watch }: Status): boolean => !!watch?.silence?.shared;
    if (!this.mayBeDown || !asked.some(isSilent)) {
      return;
    }
    this.mayBeDown = false;
    const { db, clock } = this.context;
    const waiting = map(
      await findListed(db, { source: this.source }),
      'status',
    ).filter(status => isSilent(status) && (status.pollAt ?? 0) > clock());
    await reconcileAll(
      this.context,
      map(waiting, 'dashboardId'),
      'ask about',
      async (locked, ids) => ids.forEach(id => askNow(locked, id)),
    );
  }
}
