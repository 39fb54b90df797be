import { z } from 'zod';
import type { Operations } from '../../operations/Operations';
import { badgeOf } from '../../readers/badge';
import { statusPageOf } from '../../readers/statusPage';
import { route, type Route } from '../Route';
import { sendStatusPage } from '../sendStatusPage';

/** Pages that embed these routes add parameters of their own, such as one to get past caches. */
const ANY_QUERY = z.object({});

export function readerRoutes({ readers }: Operations): Route[] {
  return [
    route({
      id: 'getBadge',
      summary: 'The verdict and the age of the data, as an image',
      method: 'get',
      path: '/badge/:key.svg',
      key: 'badge',
      query: ANY_QUERY,
      alsoAs: ['image/svg+xml'],
      handle: async ({ caller, ref, response }) => {
        const { verdict, age } = await readers.badge(caller, ref);
        response
          .set('Cross-Origin-Resource-Policy', 'cross-origin')
          .type('image/svg+xml')
          .send(badgeOf(verdict, age));
      },
    }),
    route({
      id: 'getStatusPage',
      summary: 'The verdict as a page for readers, which may be framed',
      method: 'get',
      path: '/status/:key',
      key: 'status',
      query: ANY_QUERY,
      alsoAs: ['text/html'],
      handle: async ({ caller, ref, response }) =>
        sendStatusPage(
          response,
          statusPageOf(await readers.status(caller, ref)),
        ),
    }),
  ];
}
