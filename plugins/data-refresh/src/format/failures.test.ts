import { FAILURE_CLASSES } from 'backstage-plugin-data-refresh-common';
import { t } from '../__testUtils__/translate';
import { describeFailure } from './failures';

const reason = "The backend's sentence.";

describe('describeFailure', () => {
  it.each(FAILURE_CLASSES)('adds a remedy to %s', name => {
    expect(describeFailure({ class: name, reason }, t)).toEqual({
      reason,
      remedy: expect.stringMatching(/^[A-Z].+\.$/),
    });
  });

  it('says only that the refresh failed, for a class it does not know', () => {
    expect(describeFailure({ class: 'solar_flare', reason }, t)).toEqual({
      reason: 'The refresh failed.',
    });
  });
});
