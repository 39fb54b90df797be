import {
  keyBodySchema,
  keySchema,
  newKeySchema,
  pageSchema,
} from 'backstage-plugin-data-refresh-common/internal';

import type { Operations } from '../../operations/Operations';

import { DASHBOARD, route, type Route } from '../Route';

export function keyRoutes({ keys }: Operations): Route[] {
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
  ];
}
