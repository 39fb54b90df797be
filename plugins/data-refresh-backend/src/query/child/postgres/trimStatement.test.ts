import fc from 'fast-check';
import { trimStatement } from './trimStatement';

describe('trimStatement', () => {
  it('drops what surrounds a statement, and nothing of it', () => {
    const padding = fc.array(
      fc.constantFrom(';', ' ', '\n', "-- it's; /*\n", '/* a /* ; */ -- */'),
    );
    const statement = fc.constantFrom(
      'select 1',
      "select ';--'",
      "select 'it''s; --'",
      "select E'\\'; --'",
      "select date'\\', ';'",
      'select 1 as ";--"',
      'select $$;--$$',
      'select $a$ $$; --$a$',
      'select 1 as a$b$, 2 as c$b$',
      'select 1 -- ; /*\n + 2',
      'select 1; select 2',
    );
    fc.assert(
      fc.property(padding, statement, padding, (before, sql, after) => {
        expect(trimStatement([...before, sql, ...after].join(''))).toBe(sql);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('leaves a comment that never ends for the server to refuse', () => {
    expect(trimStatement('select 1 /* + 2')).toBe('select 1 /* + 2');
  });
});
