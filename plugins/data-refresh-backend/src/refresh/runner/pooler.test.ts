import { once } from 'node:events';
import { createServer } from 'node:net';
import { sql } from '../../__testUtils__/entities';
import { ALLOWED, describePortal } from '../../__testUtils__/TestPortal';

function packet(type, body) {
  const head = Buffer.from(`${type}....`);
  head.writeInt32BE(4 + body.length, 1);
  return Buffer.concat([head, Buffer.from(body)]);
}

/** Refuses as PgBouncer 1.18 does: at the sign-in, or at the first statement after it. */
async function startPooler(when, message) {
  const refusal = packet('E', `SFATAL\0C08P01\0M${message}\0\0`);
  const server = createServer(socket =>
    socket
      .on('error', () => {})
      .once('data', () => {
        if (when === 'sign-in') {
          socket.end(refusal);
        } else {
          socket.write(
            Buffer.concat([packet('R', '\0\0\0\0'), packet('Z', 'I')]),
          );
          socket.once('data', () => socket.end(refusal));
        }
      }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

const LOGIN_FAILING =
  'server login has been failing, try again later (server_login_retry)';

describePortal(
  'a source behind PgBouncer',
  createPortal => {
    let pooler;
    afterEach(() => pooler.close());

    it.each([
      ['sign-in', 'query_wait_timeout', 'connection_unreachable'],
      ['statement', 'query_wait_timeout', 'connection_unreachable'],
      ['statement', LOGIN_FAILING, 'connection_unreachable'],
      [
        'sign-in',
        'no more connections allowed (max_client_conn)',
        'connection_unreachable',
      ],
      ['statement', 'query timeout', 'connection_timeout'],
      ['sign-in', 'SASL authentication failed', 'connection_auth'],
      ['sign-in', 'no such database: sales', 'connection_auth'],
      ['sign-in', 'SSL required', 'ssl_failed'],
    ])('has one outage when the %s gets "%s"', async (when, message, kind) => {
      pooler = await startPooler(when, message);
      const portal = await createPortal();
      const shared = {
        source: 'warehouse',
        schedule: { every: '1h' },
        alerts: { after: 1 },
      };
      portal.declare('arr', { ...shared, ...sql('select 1') });
      portal.declare('churn', { ...shared, ...sql('select 2') });
      portal.declare('only-checked', {
        ...shared,
        datasets: undefined,
        checks: [
          { name: 'none', source: 'warehouse', sql: 'select 1 where false' },
        ],
      });
      const url = `postgres://reader@127.0.0.1:${pooler.address().port}/sales`;
      const { api, live } = await portal.start({
        sources: {
          warehouse: { type: 'postgres', url, allowedLocations: ALLOWED },
        },
      });
      await live('3m');

      const { items } = await api.ok('get', '/dashboards');
      expect(items.map(({ failure }) => failure)).toMatchObject(
        Array(3).fill({ class: kind, detail: '08P01' }),
      );
      expect(portal.inbox).toMatchObject([
        { title: expect.stringContaining('warehouse') },
      ]);
    });
  },
  'SQLITE_3',
);
