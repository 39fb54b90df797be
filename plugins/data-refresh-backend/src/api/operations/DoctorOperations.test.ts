import { randomUUID } from 'node:crypto';
import knexFactory from 'knex';
import { BROKEN } from '../../__testUtils__/entities';
import { describeWithMysql } from '../../__testUtils__/mysql';
import { describeWithPostgres } from '../../__testUtils__/postgres';
import { ALLOWED, describePortal, FILES } from '../../__testUtils__/TestPortal';
import {
  mysqlWarehouse,
  postgresWarehouse,
} from '../../__testUtils__/warehouses';

const admins = ['group:default/finance'];

async function examine({ api }) {
  const { findings } = await api.ok('get', '/doctor');
  for (const { state, advice } of findings) {
    expect(advice === null).toBe(state === 'ok');
  }
  return Object.fromEntries(
    findings.map(each => [`${each.area} ${each.subject}`, each]),
  );
}

describePortal('the doctor', createPortal => {
  it('is for admins', async () => {
    const { api } = await (await createPortal()).start({ admins });
    expect((await api.as('sales').send('get', '/doctor')).status).toBe(403);
  });

  it('notices a sweep and a gateway that are not running', async () => {
    const portal = await createPortal();
    const far = {
      type: 'postgres',
      runner: 'lisbon',
      allowedLocations: ALLOWED,
    };
    const replica = await portal.start({
      admins,
      sources: { files: FILES, far },
    });
    expect((await examine(replica))['sweep scheduler'].state).toBe('fault');

    await replica.settle();
    await replica.runner.tick();
    expect(await examine(replica)).toMatchObject({
      'source files': { state: 'ok' },
      'source far': { state: 'fault' },
      'account far': { state: 'not_examined' },
      'runner portal': { state: 'ok' },
      'runner gateway lisbon': { state: 'fault' },
      'sweep scheduler': { state: 'ok' },
      'channel notifications': { state: 'not_examined' },
      'storage database': { message: expect.stringContaining('take 0B') },
    });

    portal.pass('1h');
    expect(await examine(replica)).toMatchObject({
      'runner portal': { state: 'fault' },
      'sweep scheduler': { state: 'fault' },
    });
  });

  it.each([
    ['ok', [], 'arrived'],
    ['fault', ['group:default/finance'], 'It has no members'],
  ])('judges a channel %s by its deliveries', async (state, refused, text) => {
    const portal = await createPortal();
    portal.unreachable = new Set(refused);
    portal.declare('a', {
      ...BROKEN,
      schedule: { every: '5m' },
      alerts: { after: 1 },
    });
    const replica = await portal.start({ admins });
    await replica.run('a');
    await replica.live('10m', '5m');
    expect((await examine(replica))['channel notifications']).toMatchObject({
      state,
      message: expect.stringContaining(text),
    });
  });
});

describePortal(
  "the doctor's reading of privileges",
  createPortal => {
    function suite({ source }, client, { create, cases, drop }) {
      it.each(cases)(
        'after %s finds %s',
        async (grants: string, state, text: string) => {
          const user = `u${randomUUID().slice(0, 8)}`;
          const db = knexFactory({ client, connection: source.url });
          const execute = async statements => {
            for (const each of statements.split(';')) {
              await db.raw(each.replaceAll('USER', user));
            }
          };
          await execute(`${create}; ${grants}`);
          try {
            const login = { username: user, password: 'sesame' };
            const url = Object.assign(new URL(source.url), login).href;
            const portal = await createPortal();
            const replica = await portal.start({
              admins,
              sources: { w: { ...source, url } },
            });
            expect((await examine(replica))['account w']).toMatchObject({
              state,
              message: expect.stringContaining(text),
            });
          } finally {
            await execute(drop);
            await db.destroy();
          }
        },
      );
    }

    describeWithPostgres('in PostgreSQL', () =>
      suite(postgresWarehouse(), 'pg', {
        create:
          "revoke create on schema public from public; create role USER_r; create role USER login noinherit password 'sesame' in role USER_r",
        drop: 'drop owned by USER, USER_r; drop role USER, USER_r',
        cases: [
          ['grant select on "order" to USER', 'ok', 'no grant'],
          ['grant update (amount) on "order" to USER', 'warning', 'change'],
          ['grant delete on "order" to USER_r', 'warning', 'change'],
          ['grant create on schema public to USER', 'warning', 'create'],
          ['alter role USER superuser', 'warning', 'administer'],
          ['alter role USER nologin', 'not_examined', 'without a connection'],
        ],
      }),
    );

    describeWithMysql('in MySQL', () =>
      suite(mysqlWarehouse(), 'mysql2', {
        create:
          "create role USER_r; create user USER identified by 'sesame'; grant select on `order` to USER",
        drop: 'drop user USER; drop role USER_r',
        cases: [
          ['grant select on * to USER', 'ok', 'no grant'],
          ['grant update (amount) on `order` to USER', 'warning', 'change'],
          ['grant delete on * to USER', 'warning', 'change'],
          ['grant create on * to USER', 'warning', 'create'],
          // MariaDB and MySQL each read one of the comments.
          [
            'grant delete on * to USER_r; grant USER_r to USER; set default role USER_r /*M! for */ /*!80000 to */ USER',
            'not_examined',
            'has a role',
          ],
          ['grant file on *.* to USER', 'warning', 'administer'],
        ],
      }),
    );
  },
  'SQLITE_3',
);
