import { toolOutcome } from './toolOutcome';

describe('toolOutcome', () => {
  it('fails a run that ended with no status', () => {
    expect(toolOutcome({ ok: 'succeeded' }, null, 5)).toEqual({
      status: 'failed',
      finishedAt: 5,
      message: 'It ended with no status',
    });
  });
});
