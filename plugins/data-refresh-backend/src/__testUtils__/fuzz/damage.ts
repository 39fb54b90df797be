import fc from 'fast-check';
import { cloneDeep, get, isObject, set, unset } from 'lodash';

const SCRAPS = [
  ...'",;\t\n\r\0\\{}[]: 0\ufeff',
  ...['""', '\r\n', '\n\n', '\n \n', '"\n"', ',,'],
].map(text => [...Buffer.from(text)]);

/** What a transfer or an editor does to a file: up to three cuts, insertions or repeats. */
export const byteDamage = fc.array(
  fc.record({
    kind: fc.constantFrom('cut off', 'remove', 'insert', 'insert', 'repeat'),
    place: fc.noBias(fc.nat(9999)),
    length: fc.integer({ min: 1, max: 12 }),
    scrap: fc.constantFrom(...SCRAPS, [0xff], [0xc3]),
  }),
  { minLength: 1, maxLength: 3 },
);

export function damageBytes(content, damage) {
  const bytes = [...Buffer.from(content)];
  for (const { kind, place, length, scrap } of damage) {
    const at = Math.floor((place / 10_000) * bytes.length);
    const edits = {
      'cut off': [Infinity],
      remove: [length],
      insert: [0, ...scrap],
      repeat: [0, ...bytes.slice(at, at + length)],
    };
    bytes.splice(at, ...edits[kind]);
  }
  return Buffer.from(bytes);
}

/** It does not compress into an entry of an index. */
export const LONG_TEXT = Array.from({ length: 5000 }, (_, n) =>
  (n * n).toString(36),
).join('');

/** These stand for JSON that is too long to print, or that `JSON.stringify` cannot write. */
const RAW = {
  '<deep list>': `${'['.repeat(20_000)}${']'.repeat(20_000)}`,
  '<deep object>': `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`,
  '<long text>': JSON.stringify(LONG_TEXT),
  '<long id>': JSON.stringify(`model.shop.${LONG_TEXT}`),
  '<infinity>': '1e999',
  '<prototype>': '{"__proto__":{"a":1},"toString":1,"constructor":null}',
};

const ODD_VALUES = [
  ...[undefined, null, true, [], {}, [[]], [null], [{}], ...Object.keys(RAW)],
  ...[0, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 1e300, -1e300],
  ...['', ' ', '\0', 'a\0b', '\ud800', '.', '..', ':', '%', '?', "'", '売😀'],
  ...['__proto__', 'constructor', 'model.shop.__proto__', 'model.shop.\0'],
  ...['0000-01-01T00:00:00Z', '1970-01-01T00:00:00.001Z', '2027-02-30T10:00Z'],
  ...['9999-12-31T23:59:59Z'],
];

/** What a careless sender does to a document: up to three of its values or keys become odd ones. */
export const valueDamage = fc.array(
  fc.record({
    place: fc.noBias(fc.nat(9999)),
    value: fc.noBias(fc.constantFrom(...ODD_VALUES)),
    ofKey: fc.constantFrom(false, false, false, false, true),
  }),
  { minLength: 1, maxLength: 3 },
);

function pathsIn(value) {
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, each]) => [
    [key],
    ...pathsIn(each).map(path => [key, ...path]),
  ]);
}

/** The document's text, and the paths that were changed in it. */
export function damageValues(document, damage) {
  const copy = cloneDeep(document);
  const all = pathsIn(copy);
  const paths = damage.map(({ place, value, ofKey }) => {
    const path = all[place % all.length];
    if (ofKey && typeof value === 'string') {
      set(copy, [...path.slice(0, -1), value], get(copy, path));
      unset(copy, path);
    } else {
      set(copy, path, cloneDeep(value));
    }
    return path;
  });
  const text = JSON.stringify(copy).replace(
    /"(<[a-z ]+>)"(:?)/g,
    (whole, name, colon) =>
      colon && !RAW[name].startsWith('"') ? whole : RAW[name] + colon,
  );
  return { text, paths };
}
