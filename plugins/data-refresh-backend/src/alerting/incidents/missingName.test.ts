import { describeMissing } from './missingName';

const QUERY = 'select o.Segment, "Net Amount" from shop.customers o';

describe('what a failed query lacks', () => {
  it.each([
    ['column "segment" does not exist', 'column is "Segment"'],
    ['column o.segment does not exist', 'column is "Segment"'],
    ['column "Net Amount" does not exist', 'column is "Net Amount"'],
    ['relation "shop.customers" does not exist', 'table is "customers"'],
    [
      'Binder Error: Referenced column "Segment" not found in FROM clause!',
      'column is "Segment"',
    ],
    [
      'Binder Error: Table "o" does not have a column named "Net Amount"\n\nCandidate bindings: "x"',
      'column is "Net Amount"',
    ],
    [
      'Catalog Error: Table with name customers does not exist!',
      'table is "customers"',
    ],
    ["Unknown column 'o.Segment' in 'field list'", 'column is "Segment"'],
    ["Table 'shop.customers' doesn't exist", 'table is "customers"'],
    ["line 1:8: Column 'o.segment' cannot be resolved", 'column is "Segment"'],
    [
      "SQL compilation error: error line 1 at position 7\ninvalid identifier 'O.SEGMENT'",
      'column is "Segment"',
    ],
    [
      "Object 'DB.SHOP.CUSTOMERS' does not exist or not authorized.",
      'table is "customers"',
    ],
    ['Unrecognized name: Segment at [1:8]', 'column is "Segment"'],
    [
      'Not found: Table acme:shop.customers was not found in location EU',
      'table is "customers"',
    ],
  ])('is read from: %s', (detail, expected) => {
    expect(describeMissing(detail, [QUERY])).toBe(`The missing ${expected}.`);
  });

  it.each([
    'column "salary" does not exist',
    'column "seg" does not exist',
    'column ".*" does not exist',
    'no file',
    '',
  ])('is never a word that the query does not have: %s', detail => {
    expect(describeMissing(detail, [QUERY])).toBeUndefined();
  });
});
