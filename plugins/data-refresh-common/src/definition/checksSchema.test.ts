import { createDefinitionParser } from './parseDefinition';

const parse = createDefinitionParser({ namespace: 'default', timezone: 'UTC' });
const datasets = [{ name: 'main', sql: 'select 1' }];
const withChecks = (checks, rest?) =>
  parse({ source: 'warehouse', datasets, checks, ...rest });

describe('a check', () => {
  it.each([
    [{ sql: 'select 1;' }, { kind: 'sql', sql: 'select 1;' }],
    [{ maxAge: '25 hours' }, { kind: 'maxAge', within: '25h' }],
    [{ rows: { min: '1_000' } }, { kind: 'rows', min: 1000 }],
    [
      { dataset: 'main', grain: 'day, region' },
      { kind: 'grain', columns: ['day', 'region'] },
    ],
    [
      { table: 'orders', volume: { column: 'day', min: '50 %' } },
      { kind: 'volume', column: 'day', weeks: 4, min: 0.5, max: 1.6 },
    ],
    [
      {
        table: 'orders',
        unknown: { column: 'c', values: ['', null, -1], max: 0.05 },
      },
      { kind: 'unknown', column: 'c', values: ['', -1], max: 0.05 },
    ],
    [
      {
        reconcile: { sql: 'a', against: { sql: 'b' }, by: 'day', tolerance: 0 },
      },
      {
        kind: 'reconcile',
        sql: 'a',
        against: { sql: 'b' },
        by: ['day'],
        tolerance: 0,
      },
    ],
  ])('reads %j', (keys, rule) => {
    const { definition, problems } = withChecks({ name: 'c', ...keys });
    expect(problems).toBeUndefined();
    expect(definition.checks).toMatchObject([
      { severity: 'error', blocking: false },
    ]);
    expect(definition.checks[0].rule).toEqual(rule);
  });

  it.each([true, 'yes', 'True'])('is blocking with %j', blocking => {
    const { definition } = withChecks({ name: 'c', sql: 'x', blocking });
    expect(definition.checks[0].blocking).toBe(true);
  });

  const grain = { dataset: 'main', grain: 'day' };
  const hourly = { every: '1h' };
  it.each([
    [{}, '', 'Expected one of sql'],
    [{ sql: null }, '', 'Expected one of sql'],
    [{ ...grain, sql: 'x' }, '', 'sql and grain'],
    [{ dataset: 'main', grian: 'day' }, '.grian', 'Did you mean "grain"?'],
    [{ ...grain, dataset: 'mian' }, '.dataset', 'Did you mean "main"?'],
    [{ grain: 'day' }, '.dataset', 'a dataset or a table'],
    [{ ...grain, grain: [] }, '.grain', 'at least one'],
    [{ ...grain, table: 't' }, '.table', 'not both'],
    [{ sql: 'x', where: 'y' }, '.where', 'Only freshness'],
    [{ ...grain, source: 'other' }, '.source', 'reads no source'],
    [{ ...grain, schedule: hourly }, '.schedule', 'on a source'],
    [
      { sql: 'x', schedule: { after: 'upstream' } },
      '.schedule',
      'every, times',
    ],
    [
      { sql: 'x', schedule: hourly, blocking: true },
      '.blocking',
      'cannot block',
    ],
    [{ maxAge: '1d', blocking: true }, '.blocking', 'cannot block'],
    [{ sql: 'x', blocking: 'maybe' }, '.blocking', 'true or false'],
    [{ sql: 'x', severity: 'warning' }, '.severity', 'Did you mean "warn"?'],
    [{ sql: 'x', covers: 'amount' }, '.covers[0]', 'dataset.column'],
    [{ threshold: { sql: 'x' } }, '.threshold', 'cannot fail'],
    [{ rows: { min: 5, max: 1 } }, '.rows', 'above max'],
    [{ rows: { min: '1,000' } }, '.rows.min', 'Expected a number'],
    [
      { table: 't', unknown: { column: 'c', max: 2 } },
      '.unknown.max',
      'Write 2% or',
    ],
    [
      { table: 't', volume: { column: 'c', min: 60 } },
      '.volume.min',
      'Write 60% or',
    ],
  ])('refuses %j', (keys, path, message) => {
    expect(withChecks([{ name: 'c', ...keys }]).problems).toEqual([
      {
        path: `spec.refresh.checks[0]${path}`,
        message: expect.stringContaining(message),
      },
    ]);
  });

  it('needs a name of its own, among 100 at most', () => {
    const checks = count =>
      Array.from({ length: count }, (_, n) => ({ name: `c${n}`, sql: 'x' }));
    expect(withChecks(checks(100)).valid).toBe(true);
    expect(withChecks(checks(101)).problems[0].message).toContain('up to 100');
    expect(withChecks([...checks(1), ...checks(1)]).problems[0].path).toBe(
      'spec.refresh.checks[1].name',
    );
  });

  it('can stand in for datasets only if it reads a source', () => {
    const alone = keys =>
      withChecks({ name: 'c', ...keys }, { datasets: null });
    expect(alone({ sql: 'x' }).valid).toBe(true);
    expect(alone({ maxAge: '1d' }).valid).toBe(false);
    expect(alone({ rows: { min: 1 } }).valid).toBe(false);
  });
});
