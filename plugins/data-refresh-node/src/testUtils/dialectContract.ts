/* eslint-disable jest/no-export -- the source contract runs this suite */
import type { Dialect, NamePart } from '../Dialect';
import type { SourceRun, SourceRunOptions } from './SourceRunner';

interface DialectFixture {
  dialect(): Dialect;
  hasMetadata: boolean;
  table: string;
  read(
    sql: string,
    extra?: Partial<SourceRunOptions>,
  ): Promise<SourceRun['datasets'][0]>;
  part(name: 'timezone' | 'metadata', title: string, tests: () => void): void;
}

function partsOf(table: string): NamePart[] {
  return table.split('.').map(name => ({ name, quoted: false }));
}

/** The part of the source contract that runs a dialect's SQL on its server. */
export function describeDialectContract({
  dialect,
  hasMetadata,
  table,
  read,
  part,
}: DialectFixture): void {
  /** The values of some expressions. */
  async function evaluate(
    expressions: string[],
    extra?: Partial<SourceRunOptions>,
  ): Promise<unknown[]> {
    const columns = expressions.map((sql, index) => `${sql} as v${index}`);
    const { rows } = await read(`select ${columns.join(', ')}`, extra);
    return Object.values(rows[0]);
  }

  const holds = (condition: string): string =>
    `case when ${condition} then 1 else 0 end`;
  const timestamp = (text: string): string =>
    dialect().cast(dialect().string(text), 'timestamp');

  it('quotes names and text', async () => {
    const { alias, identifier, string } = dialect();
    const texts = ["it's", 'a\\', "\\'; --", '"é😀"\n', '', '?'];
    const name = identifier('Loaded at');
    const { rows } = await read(
      `select count(${name}) as ${alias('on_day')} from (select 1 as ${name} from ${dialect().table(partsOf(table))}) t`,
    );

    expect(Number(rows[0].on_day)).toBe(3);
    expect(await evaluate(texts.map(string))).toEqual(texts);
  });

  it('casts, and compares literals with each kind of time', async () => {
    const { cast, instant, literal, string } = dialect();
    const noon = '2027-03-04 12:00:00';
    const day = literal('date', '2027-03-04');
    const conditions = [
      `${cast('12', 'text')} = ${string('12')}`,
      `${cast('1', 'double')} / 2 = ${cast('0.5', 'float')}`,
      `${cast(timestamp(noon), 'date')} = ${day}`,
      `${timestamp(noon)} = ${literal('timestamp', noon)}`,
      `${instant(noon)} = ${literal('timestamptz', noon)}`,
      `${timestamp(noon)} > ${day}`,
      `${instant(noon)} > ${day}`,
    ];
    expect((await evaluate(conditions.map(holds))).map(Number)).toEqual(
      conditions.map(() => 1),
    );
  });

  it('computes with time', async () => {
    const { addSeconds, instant, secondsBetween } = dialect();
    const distances = (
      [
        ['timestamp', timestamp],
        ['timestamptz', instant],
      ] as const
    ).map(([kind, at]) =>
      secondsBetween(
        at('2027-03-04 12:00:00'),
        addSeconds(at('2027-03-06 12:00:30'), -86_400, kind),
        kind,
      ),
    );
    expect((await evaluate(distances)).map(Number)).toEqual([86_430, 86_430]);
  });

  part('timezone', 'in a zone', () => {
    it('finds the day and the hour', async () => {
      const { cast, instant, truncate } = dialect();
      const zone = 'Asia/Kathmandu';
      const late = '2027-03-04 20:30:00';
      const starts = (
        [
          ['timestamptz', instant(late)],
          ['timestamp', timestamp(late)],
          ['date', cast(timestamp(late), 'date')],
        ] as const
      ).flatMap(([kind, sql]) => [
        truncate(sql, 'day', { type: kind, zone }),
        truncate(sql, 'hour', { type: kind, zone }),
      ]);

      expect(
        await evaluate([cast(instant(late), 'date'), ...starts], {
          timezone: zone,
        }),
      ).toEqual([
        '2027-03-05',
        '2027-03-05T00:00:00',
        '2027-03-05T02:00:00',
        '2027-03-04T00:00:00',
        '2027-03-04T20:00:00',
        '2027-03-04T00:00:00',
        '2027-03-04T00:00:00',
      ]);
    });
  });

  if (hasMetadata) {
    part('metadata', 'of table metadata', () => {
      it('is exact or NULL, and empty for a missing table', async () => {
        const about = (name: string): ReturnType<typeof read> =>
          read(dialect().tableMetadata!(partsOf(name)));
        const { types, rows } = await about(table);

        expect(rows).toHaveLength(1);
        expect(Object.keys(rows[0])).toEqual(['row_count', 'changed_at']);
        expect(Number(rows[0].row_count ?? 3)).toBe(3);
        expect(types[1]).toBe('timestamptz');
        expect((await about(`${table}_gone`)).rows).toEqual([]);
      });
    });
  }
}
