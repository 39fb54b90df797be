import { mockServices } from '@backstage/backend-test-utils';
import { postgresSourceType } from '../../query/sources/postgres/postgresSourceType';
import { readSources } from '../../query/sources/readSources';
import { DAY, HOUR, MINUTE, SECOND } from '../time';
import { readSettings } from './readSettings';

const GB = 1024 ** 3;

function read(dataRefresh) {
  const settings = readSettings(
    mockServices.rootConfig({ data: { dataRefresh } }),
  );
  const types = new Map([['postgres', postgresSourceType]]);
  return { settings, sources: readSources(settings, types) };
}

const warehouse = keys => ({
  sources: {
    warehouse: {
      type: 'postgres',
      url: 'postgres://reader:CANARY@db.example.com/sales',
      allowedLocations: 'file:**',
      ...keys,
    },
  },
});

describe('the config', () => {
  it('needs nothing', () => {
    expect(read(undefined).settings).toEqual({
      admins: [],
      timezone: 'UTC',
      catalog: { every: MINUTE },
      sweepEvery: SECOND,
      missedAfter: HOUR,
      maxParallel: 2,
      timeout: 2 * HOUR,
      memoryLimit: GB,
      maxSnapshotSize: GB,
      keep: { snapshots: 30, days: 35, size: 2 * GB, runs: 90 * DAY },
      sources: {},
      storage: {},
      channels: {},
      nameAffected: 'all',
      ownerRoutes: {},
      maintenance: {},
      monthlyReports: {},
      plans: {},
      projects: {},
      pagePath: '/data-refresh',
      pageUrl: '/data-refresh',
    });
  });

  it('takes values as people and environment variables give them', () => {
    const { settings, sources } = read({
      admins: 'Platform',
      timezone: 'Tokyo Standard Time',
      maxParallel: '8',
      timeout: { minutes: 30 },
      memoryLimit: '1.5 GiB',
      keep: { runs: 7 },
      ...warehouse({ maxParallel: '3', region: 'eu' }),
    });
    expect(settings).toMatchObject({
      admins: ['group:default/platform'],
      maxParallel: 8,
      timeout: 30 * MINUTE,
      memoryLimit: 1.5 * GB,
      keep: { runs: 7 * DAY },
    });
    expect(sources.get('warehouse')).toMatchObject({
      timezone: 'Asia/Tokyo',
      maxParallel: 3,
    });
  });

  it.each([
    ['1s', '999ms', every => ({ catalog: { every } })],
    ['100ms', '99ms', sweepEvery => ({ sweepEvery })],
    ['1m', '59s', missedAfter => ({ missedAfter })],
  ])('takes its least of %s, and refuses %s', (least, less, configOf) => {
    expect(() => read(configOf(least))).not.toThrow();
    expect(() => read(configOf(less))).toThrow(`at least ${least}`);
  });

  it.each([
    [{ maxParalel: 2 }, /maxParalel: .*Did you mean "maxParallel"/],
    [{ maxParallel: 0 }, /maxParallel: .*1 or more/],
    [{ memoryLimit: 512 }, /memoryLimit: .*such as 512MB/],
    [{ keep: { size: 'lots' } }, /keep.size: .*such as 512MB/],
  ])('refuses %j, naming the key', (dataRefresh, message) => {
    expect(() => read(dataRefresh)).toThrow(message);
  });

  it.each([
    [
      warehouse({ type: 'postgress' }),
      /warehouse.type: .*Did you mean "postgres"/,
    ],
    [warehouse({ allowedLocations: undefined }), /allowedLocations: .*may use/],
    [
      warehouse({ allowedLocations: ['**'] }),
      /allowedLocations\[0\]: .*url:https/,
    ],
    [warehouse({ url: undefined }), /warehouse.url: A value is required/],
    [warehouse({ url: 'CANARY' }), /warehouse.url: Expected postgres:/],
    [warehouse({ password: 'CANARY' }), /warehouse.password/],
  ])('leaves out %j, naming the key and no secret', (dataRefresh, message) => {
    const { sources } = read(dataRefresh);
    expect(sources.has('warehouse')).toBe(false);
    expect(sources.mistakes.get('warehouse')).toMatch(message);
    expect(sources.mistakes.get('warehouse')).not.toMatch(/CANARY/);
  });
});
