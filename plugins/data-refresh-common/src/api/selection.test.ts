import fc from 'fast-check';
import {
  FILTER_OPERATORS,
  formatRowFilter,
  formatRowSort,
  parseRowFilter,
  parseRowSort,
  takesValue,
} from './selection';

const awkward = fc
  .array(fc.constantFrom(':', '"', 'eq', ':eq:', ':desc', ',', '\n', 'a'))
  .map(parts => parts.join(''));
const column = awkward.filter(Boolean);

describe('a selection in a URL', () => {
  it('keeps any column and any value', () => {
    const operator = fc.constantFrom(...FILTER_OPERATORS);
    fc.assert(
      fc.property(
        fc.record({ column, operator, value: awkward }),
        fc.record({ column, descending: fc.boolean() }),
        (filter, sort) => {
          expect(parseRowFilter(formatRowFilter(filter))).toEqual({
            ...filter,
            value: takesValue(filter.operator) ? filter.value : '',
          });
          expect(parseRowSort(formatRowSort(sort))).toEqual(sort);
        },
      ),
      { seed: 1 },
    );
  });

  it.each(['a', 'a:eq', 'a:is:1', ':eq:1', 'a:null:1'])(
    'is no filter as %s',
    text => expect(parseRowFilter(text)).toBeUndefined(),
  );
});
