function grants(privileges: string[]): string {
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
export const privilegesQuery = `
  select
    ${grants(['SUPER', 'FILE', 'CREATE USER'])} as administers,
    ${grants(['INSERT', 'UPDATE', 'DELETE', 'DROP', 'ALTER'])}
      + exists (select 1 from information_schema.columns
        where table_schema not in ('information_schema', 'performance_schema')
          and privileges regexp 'insert|update') as changes,
    ${grants(['CREATE', 'CREATE VIEW', 'CREATE ROUTINE', 'INDEX', 'TRIGGER', 'EVENT'])} as creates,
    coalesce(current_role(), 'NONE') <> 'NONE' as has_role`;
