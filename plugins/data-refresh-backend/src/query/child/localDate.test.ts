import { DuckDBInstance } from '@duckdb/node-api';
import { localDate } from './localDate';

const SINCE = Date.parse('2026-01-01') / 86_400_000;

describe('localDate', () => {
  it.each([
    'UTC',
    'Europe/London',
    'America/Santiago',
    'Asia/Kathmandu',
    'Australia/Lord_Howe',
  ])('agrees with a cast at every quarter of an hour in %s', async zone => {
    const duckdb = await (await DuckDBInstance.create()).connect();
    await duckdb.run(`SET TimeZone = '${zone}'`);
    const reader = await duckdb.runAndReadAll(
      `SELECT count(*)::INT, count_if(t::DATE = ${localDate('t', zone, SINCE, SINCE + 364)})::INT
      FROM (SELECT to_timestamp(epoch(TIMESTAMPTZ '2026-01-01') + 900 * n) AS t FROM range(365 * 96) AS r(n))`,
    );
    duckdb.closeSync();

    expect(reader.getRows()).toEqual([[365 * 96, 365 * 96]]);
  });
});
