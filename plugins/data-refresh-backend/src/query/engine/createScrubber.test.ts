import fc from 'fast-check';
import { createScrubber } from './createScrubber';

describe('createScrubber', () => {
  it('removes a secret however it is encoded', () => {
    const encodings = [
      (text: string) => text,
      (text: string) => text.toUpperCase(),
      (text: string) => JSON.stringify(text).slice(1, -1),
      (text: string) => Buffer.from(text).toString('base64url'),
      (text: string) => Buffer.from(text).toString('hex'),
      encodeURI,
      encodeURIComponent,
    ];
    fc.assert(
      fc.property(
        fc.string({ minLength: 6 }),
        fc.constantFrom(...encodings),
        (secret, encode) => {
          expect(createScrubber([secret])(`«${encode(secret)}»`)).toBe('«***»');
        },
      ),
      { seed: 1 },
    );
  });

  it('leaves nothing of secrets that overlap', () => {
    expect(
      createScrubber(['analytics', 'tics-2027!'])('is analytics-2027!'),
    ).toBe('is ***');
  });

  it('removes a short secret only as a word', () => {
    expect(createScrubber(['app', ''])('role "app" has no mapping')).toBe(
      'role "***" has no mapping',
    );
  });
});
