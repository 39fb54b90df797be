import { createDefinitionParser } from './parseDefinition';

const parse = createDefinitionParser({ namespace: 'default', timezone: 'UTC' });
const datasets = [{ name: 'main', sql: 'select 1' }];

function pathsWith(beside, refresh = { source: 'shop', datasets }) {
  const parsed = parse(refresh, { type: 'dashboard', refresh, ...beside });
  return parsed.valid ? [] : parsed.problems.map(({ path }) => path);
}

describe('a key beside spec.refresh', () => {
  it.each([
    { checks: [{ name: 'few', rows: { max: 1 } }] },
    { checks: { name: 'few', rows: { max: 1 } } },
    { checks: [{ name: 'few', rows: { max: 'one' }, severty: 'warn' }] },
    { checks: [{ name: 'sum', sql: { $text: './sum.sql' } }] },
    { alerts: { to: 'sales' } },
    { alerts: { after: 99 } },
    { schedule: { every: '1h' } },
    { schedule: { every: 'soon' } },
    { datasets: [{ name: 'more', sql: 'select 2' }] },
    { grace: '1h' },
    { timeout: '5m' },
    { state: 'paused' },
    { trigger: true },
    { readers: ['sales'] },
    { operators: 'support' },
    { window: 'last week' },
    { provenance: [{ origin: 'the old shop' }] },
  ])('is ours in %j', beside => {
    expect(pathsWith(beside)).toEqual([`spec.${Object.keys(beside)[0]}`]);
  });

  it.each([
    { owner: 'finance', system: 'shop', dependsOn: ['resource:a'] },
    { checks: ['lint', 'test'] },
    { checks: [{ name: 'uptime', url: 'https://example.com' }] },
    { checks: [] },
    { alerts: { pagerduty: 'P123' } },
    { alerts: [{ name: 'cpu', threshold: 3 }] },
    { alerts: true },
    { schedule: { frequency: { minutes: 30 }, timeout: { minutes: 3 } } },
    { source: 'https://example.com/repo' },
    { source: { repo: 'acme/shop' } },
    { target: { cluster: 'prod' } },
    { state: 'deployed' },
    { state: 'active' },
    { trigger: { on: 'push' } },
    { window: { from: 9, to: 17 } },
    { datasets: ['orders'] },
  ])("is another plugin's in %j", beside => {
    expect(pathsWith(beside)).toEqual([]);
  });

  it('comes before the mistakes that it causes', () => {
    expect(pathsWith({ source: 'shop', datasets }, {})).toEqual([
      'spec.source',
      'spec.datasets',
      'spec.refresh.source',
    ]);
  });
});
