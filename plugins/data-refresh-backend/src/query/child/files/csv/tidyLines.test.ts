import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { tidyLines } from './tidyLines';

const tidy = (chunks: string[]) =>
  text(tidyLines(Readable.from(chunks), () => new Error()));

describe('tidyLines', () => {
  it('empties a line of spaces only outside quotes', async () => {
    expect(await tidy(['a\r\n \r\n"b\n \nc"\r'])).toBe('a\n\n"b\n \nc"\n');
  });

  it('does not depend on where chunks end', async () => {
    const chunk = fc.string({ unit: fc.constantFrom(...'a" \r\n') });
    await fc.assert(
      fc.asyncProperty(fc.array(chunk), async chunks => {
        expect(await tidy(chunks)).toBe(await tidy([chunks.join('')]));
      }),
      { seed: 1 },
    );
  });
});
