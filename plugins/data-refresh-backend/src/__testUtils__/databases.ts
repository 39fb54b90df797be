import { TestDatabases } from '@backstage/backend-test-utils';
import { postgresMajor } from './postgres';

/** Runs a suite on SQLite, and on PostgreSQL when the test command found one. */
export function describeOnEachDatabase(name, suite, only?) {
  jest.setTimeout(60_000);
  const ids = ['SQLITE_3', `POSTGRES_${postgresMajor ?? 18}`];
  const databases = TestDatabases.create({ ids, disableDocker: true });
  for (const id of only ? [only] : ids) {
    const describeIt = databases.supports(id) ? describe : describe.skip;
    describeIt(`${name}, on ${id}`, () => suite(() => databases.init(id)));
  }
}
