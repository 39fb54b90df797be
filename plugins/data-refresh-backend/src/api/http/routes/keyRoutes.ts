import {
  keyBodySchema,
  keySchema,
  newKeySchema,
  pageSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import { z } from 'zod';
import type { Operations } from '../../operations/Operations';
import { badgeOf } from '../badge';
import { DASHBOARD, route, type Route } from '../Route';

export function keyRoutes({ keys, dashboards }: Operations): Route[] {
  return [
    route({
      id: 'listKeys',
      summary: 'Its keys, without their secrets',
      method: 'get',
      path: `${DASHBOARD}/keys`,
      reply: pageSchema(keySchema),
      handle: ({ caller, ref }) => keys.list(caller, ref),
    }),
    route({
      id: 'createKey',
      summary: 'Make a key, which is shown this once',
      method: 'post',
      path: `${DASHBOARD}/keys`,
      status: 201,
      body: keyBodySchema,
      reply: newKeySchema,
      handle: ({ caller, ref, body }) => keys.create(caller, ref, body),
    }),
    route({
      id: 'revokeKey',
      summary: 'Revoke a key',
      method: 'delete',
      path: `${DASHBOARD}/keys/:id`,
      reply: keySchema,
      handle: ({ caller, params, ref }) => keys.revoke(caller, ref, params.id),
    }),
    route({
      id: 'getBadge',
      summary: 'The verdict and the age of the data, as an image',
      method: 'get',
      path: '/badge/:key.svg',
      key: 'badge',
      // Pages add a parameter to get past caches.
      query: z.object({}),
      alsoAs: ['image/svg+xml'],
      handle: async ({ caller, response }) => {
        const { verdict, age } = await dashboards.glance(
          caller,
          caller.key!.entityRef,
        );
        response
          .set('Cross-Origin-Resource-Policy', 'cross-origin')
          .type('image/svg+xml')
          .send(badgeOf(verdict, age));
      },
    }),
  ];
}
