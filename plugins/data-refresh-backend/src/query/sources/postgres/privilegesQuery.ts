// Every role that the account belongs to counts, as a query can switch to one.
export const privilegesQuery = `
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
