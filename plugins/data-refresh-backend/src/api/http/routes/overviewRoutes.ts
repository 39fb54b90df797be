import {
  activityPageSchema,
  activityQuerySchema,
  timelineQuerySchema,
  timelineSchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { route, type Route } from '../Route';

export function overviewRoutes({ overview }: Operations): Route[] {
  return [
    route({
      id: 'getTimeline',
      summary: 'The last day and the next hours, a lane for each dashboard',
      method: 'get',
      path: '/timeline',
      query: timelineQuerySchema,
      reply: timelineSchema,
      handle: ({ caller, query }) => overview.timeline(caller, query),
    }),
    route({
      id: 'listActivity',
      summary:
        'What has been changed, run by hand, exported and sent, newest first',
      method: 'get',
      path: '/activity',
      query: activityQuerySchema,
      reply: activityPageSchema,
      handle: ({ caller, query }) => overview.activity(caller, query),
    }),
  ];
}
