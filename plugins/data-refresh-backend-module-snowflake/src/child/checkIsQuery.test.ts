import { checkIsQuery } from './checkIsQuery';

describe('what is sent to Snowflake', () => {
  it.each([
    'select 1;; -- note',
    '/* a; b */ // c\n((SELECT 1) union (select 2))',
    'with t as (select 1) select * from t',
    String.raw`select 'a;\';', "b;", $$;->>$$`,
    'select name as procedure from visits',
  ])('includes %s', sql => {
    expect(() => checkIsQuery(sql)).not.toThrow();
  });

  it.each([
    '',
    '-- select\ndelete from t',
    'put file:///tmp/a @stage',
    'call p()',
    'begin delete from t; end',
    'select 1; delete from t',
    String.raw`select '\\'; delete from t -- '`,
    'select 1 ->> delete from t',
    'with p as /**/ procedure () returns int language sql as $$ $$ call p()',
  ])('excludes %s', sql => {
    expect(() => checkIsQuery(sql)).toThrow(/^A query m/);
  });
});
