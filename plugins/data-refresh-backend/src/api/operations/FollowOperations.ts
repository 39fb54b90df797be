import { NotAllowedError } from '@backstage/errors';
import type { Following } from 'backstage-plugin-data-refresh-common/internal';
import { isEqual, map } from 'lodash';
import {
  addFollow,
  deleteFollow,
  findFollows,
  updateFollow,
} from '../../alerting/downstream/follows';
import type { Context } from '../../platform/Context';
import type { Board } from '../../verdict/board/Board';
import { canSee, type Caller } from '../access/Caller';

/** Follows dashboards. Seeing one is all that it takes. */
export class FollowOperations {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
  ) {}

  async get(caller: Caller, entityRef: string): Promise<Following> {
    const followed = await this.followedBy(caller);
    const { dashboard } = await caller.require(entityRef);
    return { following: followed.has(dashboard.id) };
  }

  async follow(caller: Caller, entityRef: string): Promise<Following> {
    const { id } = (await caller.require(entityRef)).dashboard;
    if (caller.kind !== 'user') {
      throw new NotAllowedError(
        'Only a signed-in user can follow a dashboard.',
      );
    }
    const view = await this.board.read();
    await addFollow(
      this.context,
      {
        dashboardId: id,
        userRef: caller.ref.toLowerCase(),
        ownershipRefs: caller.ownershipRefs,
        hidden: false,
      },
      [id, ...map(view.graph.above(id), 'id')].filter(
        each => view.get(each)?.status.openIncidents,
      ),
    );
    return { following: true };
  }

  async unfollow(caller: Caller, entityRef: string): Promise<Following> {
    const { dashboard } = await caller.require(entityRef);
    await deleteFollow(this.context.db, dashboard.id, caller.ref.toLowerCase());
    return { following: false };
  }

  /** The ids of what the caller follows. Their groups and rights are noted, for the messages that are sent while they are away. */
  async followedBy(caller: Caller): Promise<Set<number>> {
    const { db, logger } = this.context;
    const follows =
      caller.kind === 'user'
        ? await findFollows(db, caller.ref.toLowerCase())
        : [];
    const view = await this.board.read();
    for (const before of follows) {
      const entityRef = view.get(before.dashboardId)?.dashboard.entityRef;
      // The list of what they see can be minutes old, so a change is confirmed.
      const hidden =
        entityRef && canSee(caller, entityRef) === before.hidden
          ? !(await caller.stillSees(entityRef))
          : before.hidden;
      const after = { ...before, hidden, ownershipRefs: caller.ownershipRefs };
      if (!isEqual(after, before)) {
        await updateFollow(db, after).catch(error =>
          logger.warn(`Could not update a follower: ${error}`),
        );
      }
    }
    return new Set(map(follows, 'dashboardId'));
  }
}
