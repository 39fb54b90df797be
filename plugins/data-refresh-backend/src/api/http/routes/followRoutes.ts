import { followingSchema } from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Route } from '../Route';

export function followRoutes({ follows }: Operations): Route[] {
  const path = `${DASHBOARD}/follow`;
  return [
    route({
      id: 'getFollowing',
      summary: 'Whether the caller follows it',
      method: 'get',
      path,
      reply: followingSchema,
      handle: ({ caller, ref }) => follows.get(caller, ref),
    }),
    route({
      id: 'follow',
      summary:
        'Be told when an incident has affected it for 30 minutes, and when that is over',
      method: 'put',
      path,
      reply: followingSchema,
      handle: ({ caller, ref }) => follows.follow(caller, ref),
    }),
    route({
      id: 'unfollow',
      summary: 'Stop following it',
      method: 'delete',
      path,
      reply: followingSchema,
      handle: ({ caller, ref }) => follows.unfollow(caller, ref),
    }),
  ];
}
