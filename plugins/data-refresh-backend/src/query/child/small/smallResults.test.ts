import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { dayOfDate } from '../../../platform/time';
import { measureCells } from './measureCells';
import { measureFile } from '../measureFile';
import { openStored } from '../openParquet';
import { PlainTypes } from '../PlainTypes';
import { receiveCsv } from '../receiveCsv';
import { rowsToCsv } from '../rowsToCsv';
import { withSharedDuckDb } from '../withSharedDuckDb';
import { writeParquet } from '../writeParquet';

jest.setTimeout(120_000);

const TODAY = dayOfDate('2026-12-31');
const ZONES = ['UTC', 'America/New_York', 'Asia/Kathmandu', 'America/Havana'];

const oneOf = fc.constantFrom;
const joined = (...parts) => fc.tuple(...parts).map(all => all.join(''));
// Around the ends of the measured days, and changes of the clocks.
const date = oneOf(
  ...['2025-11-25', '2025-11-26', '2026-03-08', '2026-11-01', '2026-11-02'],
  ...['2026-12-31', '2027-01-01', '2024-02-29', '1900-01-31', '9999-12-31'],
);
const clock = joined(
  oneOf('00:00:00', '04:30:00', '05:00:00', '18:15:00', '23:59:59'),
  oneOf('', '.5', '.000001', '.120000000'),
);
const timestamp = joined(date, oneOf(' ', 'T'), clock);
const digits = fc.stringMatching(/^-?\d{1,9}$/);
const real = oneOf('0', '-0', '0.1', '-1.5', '1e3', '1000', '2.5e-01');

/** For each type: usual values, and others that a source may send. */
const VALUES = {
  boolean: [oneOf('t', 'f', 'true', 'false'), oneOf('1', 'TRUE')],
  smallint: [oneOf('-32768', '0', '-0', '7', '007')],
  integer: [digits],
  bigint: [oneOf('9007199254740992', '9007199254740993', '1')],
  decimal: [
    joined(digits, oneOf('.00', '.25')),
    oneOf('NaN', '1.5', '7', `${'9'.repeat(16)}.99`, `-${'9'.repeat(15)}.99`),
  ],
  float: [real, oneOf('NaN', '-Infinity')],
  double: [real, oneOf('NaN', 'Infinity', '1e+300')],
  date: [date, oneOf('2026-02-29', '2100-02-29', '2026-04-31', 'infinity')],
  time: [clock, oneOf('24:00:00', '10:00:00.1234567', '838:59:59')],
  timestamp: [
    timestamp,
    oneOf('2026-12-01 10:00:00.1234567', '0000-00-00 00:00:00'),
  ],
  timestamptz: [
    joined(timestamp, oneOf('Z', '+00', '-05', '+05:45', '-03:30')),
    oneOf('2026-12-01 10:00:00', '0044-03-15 12:00:00+00 BC', '-infinity'),
  ],
  uuid: [fc.uuid(), fc.uuid().map(id => id.toUpperCase())],
  text: [
    fc.oneof(
      oneOf('north', 'south', '', 'NULL'),
      fc.string({ unit: oneOf(...'a😀\'", \r\n\\\0\ufeff'), maxLength: 3 }),
    ),
    oneOf('😀'.repeat(100), 'x'.repeat(101)),
  ],
  json: [oneOf('{"a": 1.10}', 'null')],
  blob: [oneOf('\\x', '\\x00ff')],
  'integer[]': [oneOf([], ['1', null])],
};

const results = fc.integer({ min: 0, max: 45 }).chain(length => {
  const column = fc
    .tuple(oneOf(...Object.keys(VALUES), 'timestamptz', 'text'), fc.nat(5))
    .chain(([type, dice]) => {
      const [usual, other = usual] = VALUES[type];
      const value = dice === 3 ? fc.oneof(usual, other) : usual;
      return fc.record({
        type: fc.constant(type),
        suffix: oneOf('', '', '_id'),
        values: fc.array(fc.option(value), {
          minLength: length,
          maxLength: length,
        }),
      });
    });
  return fc.array(column, { minLength: 1, maxLength: 6 });
});

describe('a small result', () => {
  const root = mkdtempSync(join(tmpdir(), 'data-refresh-test-'));
  afterAll(() => rmSync(root, { recursive: true }));
  let measuredInMemory = 0;

  async function store(columns, zone, chunkSize, streamed = false) {
    const rows = columns[0].values.map((_, at) =>
      columns.map(({ values }) => values[at]),
    );
    const whole = rowsToCsv({
      columns: columns.map(({ type, suffix }, at) => ({
        type,
        name: `v${at}${suffix}`,
      })),
      batches: [rows],
      rowCount: () => rows.length,
    });
    async function* csv() {
      for await (const part of whole.csv) {
        const bytes = Buffer.from(part);
        for (let at = 0; at < bytes.length; at += chunkSize) {
          yield bytes.subarray(at, at + chunkSize);
        }
      }
    }
    const stem = join(mkdtempSync(join(root, 'job-')), 'dataset');
    const { signal } = new AbortController();
    const received = await receiveCsv(
      { ...whole, csv: csv() },
      { stem, streamed, signal, onRows() {} },
    );
    expect(!received.cells).toBe(streamed);

    return withSharedDuckDb(zone, async duckdb => {
      const file = await writeParquet(duckdb, received, `${stem}.parquet`);
      const table = await openStored(duckdb, file);
      const quick =
        received.cells &&
        measureCells(received.columns, received.cells, TODAY, zone);
      measuredInMemory += Number(!!quick);
      const values = await duckdb.runAndReadAll(
        `SELECT '>' || COLUMNS(*)::VARCHAR FROM ${table.from}`,
      );
      return {
        columns: file.columns,
        types: table.columns.map(({ cellType }) => String(cellType)),
        fingerprint: file.fingerprint,
        // In a column with few values, DuckDB stores 0 and -0 as one.
        values: JSON.stringify(values.getRows()).replaceAll('>-0.0"', '>0.0"'),
        measurement: quick ?? (await measureFile(duckdb, table, TODAY, zone)),
      };
    });
  }

  it('is stored and measured alike in memory, on disk, and with every type chosen by DuckDB', async () => {
    await fc.assert(
      fc.asyncProperty(
        results,
        oneOf(...ZONES),
        oneOf(7, 100, 65_536),
        async (columns, zone, chunkSize) => {
          const inMemory = await store(columns, zone, chunkSize);
          expect(await store(columns, zone, chunkSize, true)).toEqual(inMemory);

          const nothingPlain = jest
            .spyOn(PlainTypes.prototype, 'found', 'get')
            .mockReturnValue(columns.map(() => undefined));
          const byDuckDb = await store(columns, zone, chunkSize, true).finally(
            () => nothingPlain.mockRestore(),
          );
          expect(inMemory).toEqual(byDuckDb);
        },
      ),
      { seed: 1, numRuns: 60, endOnFailure: true },
    );
    expect(measuredInMemory).toBeGreaterThan(30);
  });

  it('has a fingerprint that ignores the order of rows, and no value', async () => {
    const fingerprintOf = async (...values) =>
      (await store([{ type: 'decimal', suffix: '', values }], 'UTC', 100))
        .fingerprint;
    const first = await fingerprintOf('1.50', null, '2.00');

    expect(await fingerprintOf(null, '2.00', '1.50')).toBe(first);
    expect(await fingerprintOf('1.51', null, '2.00')).not.toBe(first);
    expect(await fingerprintOf('15.0', null, '20.0')).not.toBe(first);
  });
});
