import fc from 'fast-check';
import { createDefinitionParser } from './parseDefinition';

const parse = createDefinitionParser({
  namespace: 'finance',
  timezone: 'Europe/Lisbon',
});
const datasets = [{ name: 'main', sql: 'select 1' }];
const withKeys = keys => parse({ source: 'warehouse', datasets, ...keys });

describe('a definition', () => {
  it('gets its defaults', () => {
    expect(withKeys({ schedule: null, readers: null })).toEqual({
      valid: true,
      definition: {
        source: 'warehouse',
        schedule: 'manual',
        state: 'active',
        datasets: [{ name: 'main', sql: 'select 1', keys: [] }],
        trigger: false,
        checks: [],
        alerts: {},
        readers: [],
        operators: [],
        provenance: [],
      },
    });
  });

  it.each([
    '15m',
    '15 minutes',
    '15 Min',
    'PT15M',
    'pt900s',
    '0.25h',
    '10m 300s',
    '14 minutes and 60 seconds',
    { minutes: 15 },
  ])('reads the interval %j', every => {
    expect(withKeys({ schedule: { every } }).definition.schedule).toEqual({
      every: '15m',
    });
  });

  it.each([
    [{ times: '6:30' }, { times: ['06:30'] }],
    [{ times: '1 PM, 12am, 07:15:00' }, { times: ['00:00', '07:15', '13:00'] }],
    [
      { times: ['6:30', '06:30'], days: ['Thursday', 'Mon', 'tues'] },
      { times: ['06:30'], days: ['mon', 'tue', 'thu'] },
    ],
    [
      { times: '06:30', days: 'Fri-Mon' },
      { times: ['06:30'], days: ['mon', 'fri', 'sat', 'sun'] },
    ],
    [{ times: '06:30', days: 'weekdays, weekends' }, { times: ['06:30'] }],
    [
      { cron: ' 0  6 L * * ', timezone: 'w. europe standard time' },
      { cron: '0 6 L * *', timezone: 'Europe/Berlin' },
    ],
    [
      { every: '1h', except: '2027-1-1' },
      { every: '1h', except: ['2027-01-01'] },
    ],
  ])('reads the schedule %j', (schedule, expected) => {
    expect(withKeys({ schedule }).definition.schedule).toEqual({
      timezone: 'Europe/Lisbon',
      ...expected,
    });
  });

  it('takes a lone value for a list, and completes refs', () => {
    const { definition } = withKeys({
      datasets: { name: 'main', sql: 'select 1 as a;\n', keys: 'a' },
      readers: 'Sales, user:default/guest, Everyone',
      operators: 'group:ops',
      state: 'Paused',
      alerts: { to: 'Owner, sales, Ops@Example.com, channel: on-call' },
    });
    expect(definition).toMatchObject({
      datasets: [{ name: 'main', sql: 'select 1 as a;', keys: ['a'] }],
      readers: ['everyone', 'group:finance/sales', 'user:default/guest'],
      operators: ['group:finance/ops'],
      state: 'paused',
      alerts: {
        to: [
          'channel:on-call',
          'email:ops@example.com',
          'group:finance/sales',
          'owner',
        ],
      },
    });
  });

  it.each([
    [{ shedule: 'manual' }, 'shedule', 'Did you mean "schedule"?'],
    [{ shedule: null }, 'shedule', 'Did you mean "schedule"?'],
    [{ source: undefined }, 'source', 'required'],
    [{ state: 'pasued' }, 'state', 'Did you mean "paused"?'],
    [{ schedule: 'daily' }, 'schedule', '{every: 15m}'],
    [{ schedule: 15 }, 'schedule', '{every: 15m}'],
    [{ schedule: {} }, 'schedule', 'one of every, times, cron'],
    [{ schedule: { every: '1h', cron: '* * * * *' } }, 'schedule', 'one of'],
    [{ schedule: { evry: '1h' } }, 'schedule.evry', 'Did you mean "every"?'],
    [{ schedule: { every: '9s' } }, 'schedule.every', 'at least 10s'],
    [{ schedule: { every: 15 } }, 'schedule.every', 'such as 15m'],
    [{ schedule: { every: '1M' } }, 'schedule.every', 'such as 15m'],
    [{ schedule: { every: 'P1M' } }, 'schedule.every', 'such as 15m'],
    [{ schedule: { every: '-1h' } }, 'schedule.every', 'such as 15m'],
    [{ schedule: { every: '1h30' } }, 'schedule.every', 'such as 15m'],
    [{ schedule: { every: '1,5h' } }, 'schedule.every', 'such as 15m'],
    [{ schedule: { every: '9999w' } }, 'schedule.every', 'ten years'],
    [{ schedule: { every: '1h', days: 'mon' } }, 'schedule.days', 'times'],
    [{ schedule: { times: [] } }, 'schedule.times', 'never fires'],
    [{ schedule: { times: '6:00', days: [] } }, 'schedule.days', 'never'],
    [{ schedule: { times: ['24:00'] } }, 'schedule.times[0]', '"24:00"'],
    [{ schedule: { times: [6.3] } }, 'schedule.times[0]', "'06:30'"],
    [{ schedule: { times: '6' } }, 'schedule.times', "'06:30'"],
    [
      { schedule: { times: '6:00', days: ['mon', 'wensday'] } },
      'schedule.days[1]',
      'Did you mean "wednesday"?',
    ],
    [
      { schedule: { times: '6:00', timezone: 'Europe/Lisboa' } },
      'schedule.timezone',
      'Did you mean "Europe/Lisbon"?',
    ],
    [
      { schedule: { times: '6:00', timezone: 'New York' } },
      'schedule.timezone',
      'Did you mean "America/New_York"?',
    ],
    [
      { schedule: { times: '6:00', timezone: 'BST' } },
      'schedule.timezone',
      'abbreviation',
    ],
    [
      { schedule: { times: '6:00', except: '03/04/2027' } },
      'schedule.except',
      '2027-12-25',
    ],
    [{ schedule: { cron: '0 6 30 2 *' } }, 'schedule.cron', 'never fires'],
    [{ schedule: { cron: '0 0 6 * * *' } }, 'schedule.cron', 'five fields'],
    [{ schedule: { cron: '@reboot' } }, 'schedule.cron', 'one of @hourly'],
    [{ schedule: { cron: '0 25 * * *' } }, 'schedule.cron', 'hour'],
    [{ datasets: undefined }, 'datasets', 'required'],
    [{ datasets: [] }, 'datasets', 'required'],
    [{ datasets: Array(51).fill(datasets[0]) }, 'datasets', 'Found 51'],
    [{ datasets: [{ name: 'main', sql: ' ' }] }, 'datasets[0].sql', 'required'],
    [{ datasets: [{ name: '../a', sql: 'x' }] }, 'datasets[0].name', 'letter'],
    [
      { datasets: [...datasets, { name: 'Main', sql: 'x' }] },
      'datasets[1].name',
      'already',
    ],
    [
      { datasets: [{ ...datasets[0], key: 'a' }] },
      'datasets[0].key',
      'Did you mean "keys"?',
    ],
    [
      { datasets: [{ ...datasets[0], keys: [2027] }] },
      'datasets[0].keys[0]',
      'in quotes',
    ],
    [{ alerts: { to: 'chanel:ops' } }, 'alerts.to', 'Did you mean "channel"?'],
    [
      { alerts: { to: 'https://hooks.example.com/a' } },
      'alerts.to',
      'never taken',
    ],
    [{ alerts: { to: 'email:ops' } }, 'alerts.to', 'not an e-mail address'],
    [{ alerts: { to: [] } }, 'alerts.to', 'mute'],
    [{ alerts: { after: 0 } }, 'alerts.after', '1 to 20'],
    [{ target: { dag: 'a' } }, 'datasets', 'refreshes elsewhere'],
    [{ schedule: { every: '1h', trigger: true } }, 'trigger', 'needs a target'],
    [{ readers: ['gruop:sales'] }, 'readers[0]', 'Did you mean "group"?'],
    [{ readers: 'sales team' }, 'readers', 'not a group or user ref'],
    [{ operators: 'everyone' }, 'operators', 'Only readers'],
  ])('refuses %j at %s', (keys, path, message) => {
    expect(withKeys(keys).problems).toEqual([
      {
        path: `spec.refresh.${path}`,
        message: expect.stringContaining(message),
      },
    ]);
  });

  it('reports a misspelt key before the key that it leaves missing', () => {
    expect(
      parse({ sorce: 'a', datsets: datasets }).problems.map(({ path }) => path),
    ).toEqual([
      'spec.refresh.sorce',
      'spec.refresh.datsets',
      'spec.refresh.source',
    ]);
  });

  it('is refused past 256 KB', () => {
    const sized = bytes =>
      withKeys({ datasets: { name: 'a', sql: 'é'.repeat(bytes / 2) } });
    expect(sized(255 * 1024).valid).toBe(true);
    expect(sized(256 * 1024).problems[0].message).toContain('256 KB');
  });

  it('is refused when its file was not saved as UTF-8', () => {
    const sql = Buffer.from(
      "from t where city = 'São Paulo'",
      'latin1',
    ).toString();
    expect(
      withKeys({ datasets: { name: 'a', sql } }).problems[0].message,
    ).toMatch(/^"'S\uFFFDo".*UTF-8/);
  });

  it('keeps the keys that are right when another is wrong', () => {
    const { definition } = withKeys({
      schedule: 'often',
      state: 'archived',
      readers: 'sales',
      operators: 'everyone',
    });
    expect(definition).toMatchObject({
      state: 'archived',
      readers: ['group:finance/sales'],
    });
    expect(definition).not.toHaveProperty('schedule');
    expect(definition).not.toHaveProperty('operators');
  });

  it('never throws, and reads its own result unchanged', () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const or = (...values) => fc.oneof(fc.constantFrom(...values), junk);
    const schedule = fc.record(
      {
        every: or('90 min', 'P1DT1H', { hours: 2 }),
        times: or('6:30', ['7pm', '01:00']),
        days: or('mon-fri', ['Sun']),
        cron: or('*/5 * * * *', '0 6 L * *'),
        timezone: or('utc', 'Tokyo Standard Time'),
        except: or('2027-12-25'),
      },
      { requiredKeys: [] },
    );
    const keys = fc.record(
      {
        schedule: fc.oneof(schedule, junk),
        grace: or('1h'),
        readers: or('everyone', ['a']),
        datasets: or(datasets),
      },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(keys, given => {
        const first = withKeys(given);
        const again = first.valid ? parse(first.definition) : first;
        expect(again).toEqual(first);
        expect(first.valid || first.problems.length > 0).toBe(true);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('a tier and a runbook', () => {
  it('are read in canonical spelling', () => {
    expect(
      withKeys({ tier: '1', runbook: ' HTTPS://Wiki.example.com/a b ' })
        .definition,
    ).toMatchObject({ tier: 1, runbook: 'https://wiki.example.com/a%20b' });
  });

  it.each([
    ['tier', 0],
    ['tier', 1.5],
    ['tier', 'gold'],
    ['runbook', 'data:text/html,x'],
    ['runbook', 'wiki.example.com/a'],
    ['runbook', 'https://me:secret@example.com'],
    ['runbook', 'https://example.com/'.padEnd(1001, 'x')],
  ])('refuse a bad %s (%#)', (key, value) => {
    expect(withKeys({ [key]: value }).problems).toMatchObject([
      { path: `spec.refresh.${key}` },
    ]);
  });

  it('beside spec.refresh are left to other plugins', () => {
    expect(
      parse({ source: 'push' }, { tier: 1, runbook: 'https://example.com' })
        .valid,
    ).toBe(true);
  });
});
