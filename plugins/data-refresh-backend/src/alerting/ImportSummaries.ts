import { OWNER } from 'backstage-plugin-data-refresh-common/internal';
import { min } from 'lodash';
import type { DiscoveryContext, Project } from '../discovery/Project';
import {
  countPending,
  findProjectRecords,
  markSummarised,
} from '../discovery/records';
import type { Settings } from '../platform/config/readSettings';
import { inTransaction } from '../platform/database/transaction';
import { hasCome, MINUTE } from '../platform/time';
import type { Board } from '../verdict/board/Board';
import type { Assessed } from '../verdict/board/BoardView';
import type { AlertContext } from './AlertContext';
import { counted } from './incidents/counted';
import { listed } from './incidents/sharedMessages';
import { post, type Draft } from './outbox/deliveries';
import { pageLink } from './pageLink';
import { expandRoutes } from './routing/expandRoutes';

/** The longest that a summary waits for the catalog and the tool. The project's alerts are held until it is sent. */
const LONGEST_WAIT = 30 * MINUTE;

/** Whether all that is wrong with it has been found and reviewed. */
function isKnown({ status }: Assessed, now: number): boolean {
  const { watch, state, invalid, reviewAt } = status;
  const awaitsTool =
    watch?.answeredAt === null &&
    !watch.silence &&
    state === 'active' &&
    !invalid;
  return !awaitsTool && !hasCome(reviewAt, now);
}

function summaryOf(name: string, found: Assessed[], settings: Settings): Draft {
  const troubled = found.filter(each => each.needsAttention);
  const paused = found.filter(each => each.state === 'paused').length;
  return {
    type: 'notice',
    key: `project:${name}`,
    title: `Project ${name}: found ${counted(found.map(each => each.dashboard.type))}`,
    lines: [
      ...(paused > 0
        ? [`Paused, because the tool has them switched off: ${paused}.`]
        : []),
      ...(troubled.length === 0
        ? ['Nothing needs attention.']
        : [
            `In need of attention: ${troubled.length}. Their owners get an alert only if that lasts for a day.`,
            ...listed(
              troubled.map(
                ({ dashboard, verdict }) =>
                  `${dashboard.title}: ${verdict.replaceAll('_', ' ')}`,
              ),
            ),
          ]),
      'From now on, new trouble is alerted as usual.',
    ],
    link: pageLink(settings, { project: name }),
  };
}

/** Sends one summary of each project's first import, in place of an alert for all that was already wrong. */
export class ImportSummaries {
  private readonly unsent: Set<string>;

  constructor(
    private readonly context: AlertContext & DiscoveryContext,
    private readonly board: Board,
  ) {
    this.unsent = new Set(context.projects.valid.keys());
  }

  async sendDue(): Promise<void> {
    const { db, projects } = this.context;
    const records = await findProjectRecords(db, { name: [...this.unsent] });
    for (const { name, summarisedAt, publishedAt } of records) {
      if (summarisedAt !== null) {
        this.unsent.delete(name);
      } else if (publishedAt !== null) {
        await this.sendIfReady(projects.valid.get(name)!);
      }
    }
  }

  private async sendIfReady({ name, owner, alerts }: Project): Promise<void> {
    const { db, clock, settings } = this.context;
    // Before the board, which then has all that has arrived.
    const hasArrived = (await countPending(db, [name])).size === 0;
    const found = (await this.board.read())
      .in('all')
      .filter(each => each.dashboard.project === name);
    const now = clock();
    const since = min(found.map(each => each.status.firstSeenAt));
    const isComplete = hasArrived && found.every(each => isKnown(each, now));
    if (since === undefined || (!isComplete && now < since + LONGEST_WAIT)) {
      return;
    }

    const routes = expandRoutes(
      this.context,
      (alerts?.to ?? [OWNER]).map(route => (route === OWNER ? owner : route)),
    );
    const draft = summaryOf(name, found, settings);
    await inTransaction(db, async tx => {
      if (await markSummarised(tx, name, now)) {
        for (const route of routes) {
          await post(tx, { route }, draft, now);
        }
      }
    });
  }
}
