import fc from 'fast-check';
import { trimStatement } from './trimStatement';

describe('trimStatement', () => {
  it('drops what surrounds a statement, and nothing of it', () => {
    const padding = fc.array(
      fc.constantFrom(
        ';',
        ' ',
        '\n',
        "-- it's; /*\n",
        '--\n',
        '#"\n',
        '/* /* ; */',
      ),
    );
    const statement = fc.constantFrom(
      'select 1',
      'select 1--1',
      "select 'it''s; -- '",
      "select '\\'; #'",
      'select "\\"; #"',
      'select 1 as `\\`, 2 as `; #`',
      'select 1 -- ; /*\n + 2',
      'select 1 /*! + 2 */',
      'select 1 /*M! + 2 */',
      'select 1; select 2',
    );
    fc.assert(
      fc.property(padding, statement, padding, (before, sql, after) => {
        expect(trimStatement([...before, sql, ...after].join(''))).toBe(sql);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
