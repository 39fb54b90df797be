import { postgresSourceType } from './postgresSourceType';

const { settingsSchema } = postgresSourceType;

describe('postgresSourceType', () => {
  it.each([
    [{ url: 'postgres://app:CANARY/two@x@db/sales' }, 'percent-encoded'],
    [{ url: 'postgres://app:123/CANARY@db/sales' }, 'percent-encoded'],
    [{ url: 'postgres://app:CANARY%@db/sales' }, 'percent-encoded'],
    [{ url: 'mysql://app:CANARY@db/sales' }, 'Expected postgres://'],
    [{ url: 'postgres://db/sales' }, 'names no user'],
    [{ url: 'postgres://app:CANARY@db/sales?sslmode=on' }, 'sslmode'],
    [{ url: 'postgres://app:CANARY@db/sales?sslkey=a.pem' }, 'ssl.key'],
    [{ url: 'postgres://app@db/sales', password: 'CANARY' }, 'password'],
  ])('refuses %j without quoting a secret', (settings, cause) => {
    const message = settingsSchema.safeParse(settings).error?.message;

    expect(message).toContain(cause);
    expect(message).not.toContain('CANARY');
  });

  it('lists the password, user, host and database as secrets', () => {
    const url = 'postgresql://app:CANARY%2Ftwo%40x@db.internal:5433/sales';

    expect(postgresSourceType.secrets(settingsSchema.parse({ url }))).toEqual(
      expect.arrayContaining(['CANARY/two@x', 'app', 'db.internal', 'sales']),
    );
  });
});
