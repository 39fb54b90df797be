import { followsUpstream } from 'backstage-plugin-data-refresh-common/internal';
import { isMatch } from 'lodash';
import { earliest } from '../../platform/time';
import type { LockedStatuses } from '../status/reconcile';
import type { Status } from '../status/Status';
import type { Dependency } from './graph';

/**
 * Tells a dashboard that its tool runs after upstream what it has to be judged
 * by. A definition with no such upstream is invalid, but a tool's schedule cannot be.
 */
export function updateToolFollower(
  { get, record }: LockedStatuses,
  id: number,
  dependencies: Dependency[],
  statuses: Map<number, Status>,
): void {
  const { watch, upstreamAt } = get(id);
  // On a cycle of followers, none would ever be due.
  const upstreams = dependencies.flatMap(({ upstreamId, cyclic }) => {
    const status = statuses.get(upstreamId);
    return !status || (cyclic && followsUpstream(status.schedule))
      ? []
      : status;
  });
  const followed = upstreams.find(each => each.lastSuccessAt === upstreamAt);
  const facts = {
    hasUpstream: upstreams.length > 0,
    upstreamStartedAt: earliest([upstreamAt, followed?.lastStartAt ?? null]),
  };
  if (watch?.followsTool && !isMatch(watch, facts)) {
    record(id, { type: 'watched', facts });
  }
}
