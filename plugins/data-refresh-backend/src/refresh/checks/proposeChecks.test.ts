import { parse } from 'yaml';
import { presentProposals, proposalsFor } from './proposeChecks';

const now = Date.parse('2027-03-10T12:00Z');

function propose({
  columns = {},
  rows = 1000,
  rowCounts = [rows],
  profile = {},
}: any) {
  const dataset = {
    dataset: 'main',
    rows,
    columns: Object.entries<string>(columns).map(([name, type]) => ({
      name,
      type,
    })),
  };
  return proposalsFor(dataset, profile, { now, timezone: 'UTC', rowCounts });
}

const ruleOf = (kind, given) =>
  propose(given).find(each => each.kind === kind)?.rule;

describe('proposed checks', () => {
  it.each([
    ['hourly', '2027-03-10T11:00', 1, '1d'],
    ['on working days', '2027-03-09', 72, '5d'],
    ['weekly', '2027-03-08', 168, '11d'],
    ['monthly', '2027-02-01', 31 * 24, '73d'],
    ['of one day', '2027-03-08', null, undefined],
    ['of a closed period', '2026-12-31', 24, undefined],
  ])('allow for the pauses of data that is %s', (_, newest, pause, within) => {
    const profile = { time_0: newest, pause_0: pause };
    expect(
      ruleOf('freshness', { columns: { at: 'timestamp' }, profile }),
    ).toEqual(within && { column: 'at', within });
  });

  it.each([
    ['customerId', true],
    ['id_customer', true],
    ['fiscal_year', true],
    ['count_star()', false],
    ['number_of_orders', false],
    ['paid', false],
  ])('take the integer %s for a grain: %s', (name, isKey) => {
    const given = { columns: { [name]: 'bigint' }, profile: { key_0: 1000 } };
    expect(ruleOf('grain', given)).toEqual(isKey ? [name] : undefined);
  });

  it.each([
    [[3, 1000, 1000], 500, 1900],
    [[1000, 9000, 1000, 1000], 500, 1900],
    [[3, 1000], 2, 1900],
    [[0, 1000], 500, 1900],
    [[1000, 100, 100, 1000, 1000, 1000, 1000], 50, 1900],
  ])('learn the row count from runs of %j', (rowCounts, min, max) => {
    expect(ruleOf('rows', { rows: rowCounts[0], rowCounts })).toEqual({
      min,
      max,
    });
  });

  it('learn nothing else from a run that looks broken', () => {
    const given = {
      columns: { id: 'integer' },
      profile: { key_0: 3 },
      rows: 3,
    };
    expect(ruleOf('grain', given)).toEqual(['id']);
    expect(
      ruleOf('grain', { ...given, rowCounts: [3, 900, 900] }),
    ).toBeUndefined();
  });

  it('are no more than a definition takes, each with a name of its own', () => {
    const { checks } = parse(
      presentProposals(Array(150).fill(propose({})[0])).yaml,
    );
    expect(new Set(checks.map(({ name }) => name)).size).toBe(100);
    expect(checks).toHaveLength(100);
  });
});
