import { mysqlSourceType } from './mysqlSourceType';

const { settingsSchema } = mysqlSourceType;

describe('mysqlSourceType', () => {
  it.each([
    [{ url: 'mysql://app:CANARY/two@x@db/sales' }, 'percent-encoded'],
    [{ url: 'mysql://app:CANARY%@db/sales' }, 'percent-encoded'],
    [{ url: 'postgres://app:CANARY@db/sales' }, 'Expected mysql://'],
    [{ url: 'mysql://db/sales' }, 'names no user'],
    [{ url: 'mysql://app:CANARY@db/sales?ssl-mode=REQUIRED' }, 'ssl setting'],
    [{ url: 'mysql://app@db/sales', password: 'CANARY' }, 'password'],
  ])('refuses %j without quoting a secret', (settings, cause) => {
    const message = settingsSchema.safeParse(settings).error?.message;

    expect(message).toContain(cause);
    expect(message).not.toContain('CANARY');
  });

  it('lists the password, user, host and database as secrets', () => {
    const url = 'mariadb://app:CANARY%2Ftwo%40x@db.internal:3307/sales';

    expect(mysqlSourceType.secrets(settingsSchema.parse({ url }))).toEqual(
      expect.arrayContaining(['CANARY/two@x', 'app', 'db.internal', 'sales']),
    );
  });
});
