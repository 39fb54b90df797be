import { createScrubber } from './createScrubber';
import { toDetail } from './toDetail';
import { toJobFailure } from './toJobFailure';

const scrub = createScrubber(['CANARY-ONE']);

describe('toDetail', () => {
  it('cuts to 2 KB between characters, after scrubbing', () => {
    const message = `${'é'.repeat(1021)}CANARY-ONEéé`;
    expect(toDetail({ class: 'query_error', message }, scrub)).toBe(
      `${'é'.repeat(1021)}***é`,
    );
  });

  it.each([
    [
      "ENOSPC: no space left on device, write '/srv/x'",
      /^It is the disk of the temporary files[^/]+$/,
    ],
    [
      'IO Error: Could not write file "/srv/x": No space left on device',
      /^It is the disk of the temporary files[^/]+$/,
    ],
    ['IO Error: Cannot open file "/srv/x"', /^$/],
  ])('names no path of the server in %s', (message, detail) => {
    expect(toDetail(toJobFailure(new Error(message)), scrub) ?? '').toMatch(
      detail,
    );
  });

  it.each([
    'connection_auth',
    'connection_unreachable',
    'connection_timeout',
    'run_timeout',
    'ssl_failed',
  ] as const)('keeps only a code of %s', kind => {
    const failure = { class: kind, message: 'db.internal refused' };
    expect(toDetail({ ...failure, code: '28P01' }, scrub)).toBe('28P01');
    expect(
      toDetail({ ...failure, code: 'db.internal' }, scrub),
    ).toBeUndefined();
  });
});
