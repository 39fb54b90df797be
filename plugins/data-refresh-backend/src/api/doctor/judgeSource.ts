import type { ConnectionTest } from 'backstage-plugin-data-refresh-common';
import type { Source } from '../../query/sources/Source';
import { fault, notExamined, ok, warning, type Examined } from './Examined';

// Every role that the account belongs to counts, as a query can switch to one.
const POSTGRES = `
  with roles as (
    select oid, rolsuper from pg_catalog.pg_roles
    where pg_has_role(current_user, oid, 'MEMBER')
  ), schemas as (
    select oid from pg_catalog.pg_namespace
    where nspname !~ '^pg_' and nspname <> 'information_schema'
  )
  select
    (select count(*) from roles where rolsuper) as administers,
    (select count(*) from pg_catalog.pg_class c, roles r
      where c.relnamespace in (select oid from schemas)
        and case when c.relkind in ('r', 'p', 'v', 'f') then
          c.relowner = r.oid
          or has_table_privilege(r.oid, c.oid, 'DELETE, TRUNCATE')
          or has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE')
        end) as changes,
    (select count(*) from roles r
      where has_database_privilege(r.oid, current_database(), 'CREATE')
        or exists (select from schemas s
          where has_schema_privilege(r.oid, s.oid, 'CREATE'))) as creates`;

function mysqlGrants(privileges: string[]): string {
  return ['user', 'schema', 'table']
    .map(
      level => `(select count(*) from information_schema.${level}_privileges
        where replace(grantee, '''', '') = current_user()
          and privilege_type in ('${privileges.join("', '")}'))`,
    )
    .join(' + ');
}

// The lists of grants leave out those of roles. That of columns has them, but
// only for INSERT and UPDATE.
const MYSQL = `
  select
    ${mysqlGrants(['SUPER', 'FILE', 'CREATE USER'])} as administers,
    ${mysqlGrants(['INSERT', 'UPDATE', 'DELETE', 'DROP', 'ALTER'])}
      + exists (select 1 from information_schema.columns
        where table_schema not in ('information_schema', 'performance_schema')
          and privileges regexp 'insert|update') as changes,
    ${mysqlGrants(['CREATE', 'CREATE VIEW', 'CREATE ROUTINE', 'INDEX', 'TRIGGER', 'EVENT'])} as creates,
    coalesce(current_role(), 'NONE') <> 'NONE' as has_role`;

/** By source type, a query of one row that says what its account may do. */
export const PRIVILEGE_QUERIES: Partial<Record<string, string>> = {
  postgres: POSTGRES,
  mysql: MYSQL,
};

const POWERS = {
  administers: 'administer the server',
  changes: 'change tables',
  creates: 'create objects',
};

/** Judges the row that one of those queries gave. */
export function judgePrivileges(row: Record<string, unknown>): Examined {
  const powers = Object.entries(POWERS)
    .filter(([column]) => Number(row[column]) > 0)
    .map(([, power]) => power);
  if (powers.length > 0) {
    return warning(
      `Its account can write: it may ${powers.join(', ')}.`,
      'Give the source an account that has only SELECT. Runs are read-only transactions, but those do not stop all that a function can do.',
    );
  }
  return Number(row.has_role) > 0
    ? notExamined(
        'Its account has no grant of its own to write, but it has a role, whose grants cannot all be read.',
        'Run SHOW GRANTS as that account, and check that it has only SELECT.',
      )
    : ok(
        'Its account has no grant to change tables or create objects. Functions that it may call were not examined.',
      );
}

const REACH = 'Check its host and port, and that the backend can reach them';

const ADVICE: Partial<Record<string, string>> = {
  connection_auth: 'Correct its user name and password',
  connection_unreachable: REACH,
  connection_timeout: REACH,
  ssl_failed: "Check its ssl settings against the server's certificate",
};

export function judgeConnection(
  source: Source,
  test: ConnectionTest,
): Examined {
  if (source.kind === 'queried' && !source.local) {
    return test.ok
      ? notExamined(
          `Only gateway "${source.runner}" can connect to it.`,
          'Refresh one of its dashboards to test the connection.',
        )
      : fault(
          test.message,
          'Start that gateway, with this source in its config.',
        );
  }
  if (test.ok) {
    return ok(test.message);
  }
  const advice = ADVICE[test.failure?.class ?? ''] ?? 'Check its settings';
  return fault(
    [test.message, test.failure?.detail].filter(Boolean).join(' '),
    `${advice}: see dataRefresh.sources.${source.name}.`,
  );
}
