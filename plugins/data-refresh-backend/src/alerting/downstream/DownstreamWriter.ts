import { OWNER } from 'backstage-plugin-data-refresh-common/internal';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { compact, keyBy, map, sortBy, uniq } from 'lodash';
import type { Board } from '../../verdict/board/Board';
import type { Assessed } from '../../verdict/board/BoardView';
import { ownTierOf } from '../../verdict/board/tiers';
import type { AlertContext } from '../AlertContext';
import { mayBeNamed } from '../incidents/affected';
import { findIncidentRecords } from '../incidents/findIncidents';
import type { DeliveryRecord } from '../outbox/deliveries';
import { expandRoutes } from '../routing/expandRoutes';
import { findFollows, updateFollow } from './follows';
import { downstreamMembersTable, type DownstreamMember } from './records';
import { describeEnd, describeLasting, type News } from './words';

/** Which of some entities a user may see now, or undefined if the permission policy cannot be asked. */
export type AskPolicy = (
  userRef: string,
  entityRefs: string[],
) => Promise<ReadonlySet<string> | undefined>;

/**
 * Writes the messages to owners and followers at each attempt to send them, since
 * a message can wait for a day, and a right or a dashboard can change hands meanwhile.
 */
export class DownstreamWriter {
  constructor(
    private readonly context: AlertContext,
    private readonly board: Board,
    private readonly askPolicy: AskPolicy,
  ) {}

  /** Resolves to undefined if there is nothing left to say. Any other kind of message stays as it is. */
  async write({
    threadId,
    route,
    type,
    message,
  }: DeliveryRecord): Promise<AlertMessage | undefined> {
    const { db, settings } = this.context;
    const members =
      threadId !== null && ['notice', 'closed', 'recovery'].includes(type)
        ? await downstreamMembersTable.find(db, { threadId })
        : [];
    if (members.length === 0) {
      return message;
    }
    const isFirst = type === 'notice';
    const news = await this.newsFor(
      route,
      members.filter(({ ended }) => !isFirst || !ended),
    );
    const { id, key, createdAt } = message;
    return news.named.length + news.unnamed.length > 0
      ? {
          id,
          key,
          createdAt,
          ...(isFirst ? describeLasting : describeEnd)(news, settings),
        }
      : undefined;
  }

  private async newsFor(
    route: string,
    members: DownstreamMember[],
  ): Promise<News> {
    const { context } = this;
    const { db } = context;
    const view = await this.board.read();
    const incidents = keyBy(
      await findIncidentRecords(db, { id: map(members, 'incidentId') }),
      'id',
    );
    const follows = keyBy(await findFollows(db, route), 'dashboardId');
    const theirs = compact(
      uniq(members.flatMap(each => each.dashboardIds)).map(id => view.get(id)),
    ).filter(
      ({ dashboard }) =>
        follows[dashboard.id] ||
        expandRoutes(context, [OWNER], dashboard).includes(route),
    );
    const causeOf = ({ incidentId }: DownstreamMember): Assessed | undefined =>
      view.get(incidents[incidentId].dashboardId);

    const seen = await this.askPolicy(
      route,
      uniq(
        [...theirs, ...compact(members.map(causeOf))].map(
          ({ dashboard }) => dashboard.entityRef,
        ),
      ),
    );
    /** Undefined if the policy cannot be asked, and nothing else shows whether the route may see it. */
    const sees = ({ dashboard }: Assessed): boolean | undefined => {
      if (seen) {
        return seen.has(dashboard.entityRef);
      }
      return follows[dashboard.id]?.hidden
        ? false
        : mayBeNamed(context, dashboard, route) || undefined;
    };
    for (const each of theirs) {
      const follow = follows[each.dashboard.id];
      if (seen && follow?.hidden === sees(each)) {
        await updateFollow(db, { ...follow, hidden: !follow.hidden });
      }
    }

    const named = sortBy(
      theirs.filter(sees),
      each => ownTierOf(each.dashboard),
      each => each.dashboard.title,
    );
    const namedIds = new Set(named.map(({ dashboard }) => dashboard.id));
    return {
      named,
      unnamed: theirs.filter(each => sees(each) === undefined),
      follows: theirs.some(({ dashboard }) => follows[dashboard.id]),
      causes: members
        .filter(({ dashboardIds }) => dashboardIds.some(id => namedIds.has(id)))
        .map(member => {
          const cause = causeOf(member);
          return {
            incident: incidents[member.incidentId],
            owner: cause?.dashboard.owner ?? null,
            title: cause && sees(cause) ? cause.dashboard.title : undefined,
          };
        }),
      recovered: Object.values(incidents).every(({ recovered }) => recovered),
    };
  }
}
