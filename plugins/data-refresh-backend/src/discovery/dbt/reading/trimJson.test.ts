import fc from 'fast-check';
import { chunk, isObject, mapValues } from 'lodash';
import { trimJson } from './trimJson';

async function* inPieces(text, size) {
  yield* chunk(Buffer.from(text), size).map(bytes => Buffer.from(bytes));
}

const awkward = fc.string({ unit: fc.constantFrom(...'"\\{}[]:é売 a') });
const anyValue = fc.oneof(
  awkward,
  fc.array(awkward),
  fc.jsonValue({ maxDepth: 2 }),
);
const anySection = fc.oneof(
  anyValue,
  fc.array(anyValue),
  fc.dictionary(awkward, anyValue),
);
const wrap = entry => (isObject(entry) ? { was: entry } : entry);

const TRIMMERS = { kept: json => `{"was":${json}}` };

describe('trimJson', () => {
  it('gives what trimming the parsed file gives, however it is cut and laid out', async () => {
    const anyFile = fc.record({
      dropped: anySection,
      kept: anySection,
      constructor: anySection,
    });
    await fc.assert(
      fc.asyncProperty(
        anyFile,
        fc.integer({ min: 1, max: 40 }),
        fc.nat(2),
        async (given, size, indent) => {
          const text = JSON.stringify(given, null, indent);
          const expected = mapValues(JSON.parse(text), (section, name) => {
            if (!isObject(section)) {
              return section;
            }
            if (name !== 'kept') {
              return null;
            }
            return Array.isArray(section)
              ? section.map(wrap)
              : mapValues(section, wrap);
          });
          expect(
            await trimJson(inPieces(text, size), TRIMMERS, 1e6).then(
              JSON.parse,
            ),
          ).toEqual(expected);
        },
      ),
      { seed: 15, numRuns: 300 },
    );
  });

  it('never makes whole JSON of a file that is cut short', async () => {
    const text = '{"kept":{"a":{"b":[1]}},"dropped":[{"c":"]"}],"last":{}}';
    for (let length = 0; length < text.length; length++) {
      await expect(
        trimJson(inPieces(text.slice(0, length), 5), TRIMMERS, 1e6).then(
          JSON.parse,
        ),
      ).rejects.toThrow(/JSON/);
    }
  });

  it('limits how many objects and lists it keeps', async () => {
    const trim = count =>
      trimJson(
        inPieces(`{"kept":[[${'[],'.repeat(count)}0]]}`, 9),
        TRIMMERS,
        3200,
      );
    expect(JSON.parse(await trim(96)).kept[0].was).toHaveLength(97);
    await expect(trim(100)).rejects.toThrow('100 objects and lists');
  });

  it('finds a section behind any amount of white space', async () => {
    const text = `{"kept"${' '.repeat(300)}:${' '.repeat(300)}[[]]}`;
    expect(
      JSON.parse(await trimJson(inPieces(text, 9), TRIMMERS, 1e6)),
    ).toEqual({ kept: [{ was: [] }] });
  });

  it('limits what it keeps, and not what it drops', async () => {
    const trim = name =>
      trimJson(
        inPieces(JSON.stringify({ [name]: [['x'.repeat(2000)]] }), 9),
        TRIMMERS,
        1000,
      );
    expect(await trim('dropped')).toBe('{"dropped":null}');
    await expect(trim('kept')).rejects.toThrow('may take');
  });
});
