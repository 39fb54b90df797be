import { describeWithMysql } from '../../../__testUtils__/mysql';
import { describeWithPostgres } from '../../../__testUtils__/postgres';
import { describePortal } from '../../../__testUtils__/TestPortal';
import {
  mysqlWarehouse,
  postgresWarehouse,
} from '../../../__testUtils__/warehouses';

function describeTypes(warehouse, statements) {
  describePortal(
    'a table with unusual types',
    createPortal => {
      it('is measured', async () => {
        for (const statement of statements) {
          await warehouse.execute(statement);
        }
        const portal = await createPortal();
        portal.setTime('03-03 05:00');
        portal.declare('arr', { source: 'w', datasets: null, tables: 'odd' });
        const { api, run } = await portal.start({
          sources: { w: { ...warehouse.source, timezone: 'Asia/Tokyo' } },
        });
        await run('arr');
        const [{ state, detail }, ...monitors] = await api.monitors('arr');
        expect([state, detail]).toEqual(['passed', undefined]);
        expect(monitors.map(({ name }) => name)).toContain('odd: categories');
      });
    },
    'SQLITE_3',
  );
}

describeWithPostgres('in PostgreSQL', () =>
  describeTypes(postgresWarehouse(), [
    "create type mood as enum ('a')",
    `create table odd as select
      gen_random_uuid() as id, timestamptz '2027-03-03 01:00Z' as created_at,
      point(1, 2) as place, 'a'::mood, true as flag, 'x' as "a""b", '<a/>'::xml,
      1.5::numeric(60, 10), 3::money, 1::oid, 'NaN'::float8, '{}'::json as json_key,
      array[1], 'a'::bytea, interval '1 day', '127.0.0.1'::inet, B'1' as bits, 'x' as total`,
  ]),
);

describeWithMysql('in MySQL', () =>
  describeTypes(mysqlWarehouse(), [
    `create table odd (
      id bigint unsigned, created_at timestamp null, place point, mood enum('a'),
      latin varchar(5) character set latin1, exact varchar(5) collate utf8mb4_bin,
      wide decimal(65, 10), doc json, bytes blob, bits bit(1), born year, total text)`,
    `insert into odd values (
      1, '2027-03-03 01:00:00', point(1, 2), 'a', 'é', 'é', 1.5, '{}', x'ff', 1, 2020, 'x')`,
  ]),
);
