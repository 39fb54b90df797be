// eslint-disable-next-line @backstage/no-mixed-plugin-imports -- only tests use the plugin
import { createSourceRunner } from 'backstage-plugin-data-refresh-backend/testUtils';
import { describeSourceContract } from 'backstage-plugin-data-refresh-node/testUtils';
import { snowflakeSourceType } from './snowflakeSourceType';

// The emulator keeps a NUMBER(38, 0) in 64 bits.
const WIDE = `${'9'.repeat(37)}.9`;

const settings = (url = process.env.SNOWFLAKE_URL) => ({
  account: 'acme-analytics',
  url,
  username: 'reader',
  token: 'any',
  database: 'shop',
  schema: 'mart',
});

describeSourceContract({
  type: snowflakeSourceType,
  createRunner: createSourceRunner,
  settings,
  wrongCredentials: settings,
  settingsAt: port => settings(`http://127.0.0.1:${port}`),
  table: 'orders',
  values: [
    [`'${WIDE}'::number(38, 1)`, 'decimal', WIDE],
    ['-12.5::number(10, 2)', 'decimal', '-12.50'],
    ['0.1::double', 'double', 0.1],
    ['true', 'boolean', true],
    ["'é'", 'text', 'é'],
    ["'1969-07-20'::date", 'date', '1969-07-20'],
    ["'10:00:00.000001'::time", 'time', '10:00:00.000001'],
    [
      "'1969-07-20 10:00:00.000001'::timestamp_ntz",
      'timestamp',
      '1969-07-20T10:00:00.000001',
    ],
    [
      "'2027-03-04 10:00:00+02:00'::timestamp_tz",
      'timestamptz',
      '2027-03-04T08:00:00Z',
    ],
    ["parse_json('[9007199254740993]')", 'json', '[9007199254740993]'],
  ],
  manyRows: ['select n from line_items', 100_001],
  failsMidResult: "select iff(id < 3, '1', 'x')::int as n from orders",
  endless: '',
  countEndless: async () => 0,
  skip: {
    signIn: 'The emulator takes any credentials',
    stopping: 'The emulator cannot stop a query',
    metadata: 'The emulator has no SYSTEM$LAST_CHANGE_COMMIT_TIME',
  },
});
