import { NOW, aRun, anActiveRun, at } from '../__testUtils__/fixtures';
import { rowsPerSecond, successRatio } from './runs';

describe('rowsPerSecond', () => {
  const stages = [
    { stage: 'connecting', startedAt: at(-60_000) },
    { stage: 'reading', startedAt: at(-4000) },
  ];

  it.each([
    ['from when reading began', anActiveRun({ stages, rows: 1000 }), 250],
    ['up to the end of a finished run', aRun({ rows: 1200 }), 300],
    ['nothing before reading', anActiveRun({ rows: 10 }), undefined],
    ['nothing before rows move', anActiveRun({ stages, rows: 0 }), undefined],
    [
      'nothing over no time',
      aRun({ stages, finishedAt: at(-4000) }),
      undefined,
    ],
  ])('counts %s', (_, run, rate) => {
    expect(rowsPerSecond(run, NOW)).toBe(rate);
  });
});

describe('successRatio', () => {
  it('leaves unfinished, cancelled and skipped runs out of both numbers', () => {
    const runs = 'queued running succeeded failed cancelled skipped succeeded'
      .split(' ')
      .map(status => aRun({ status }));
    expect(successRatio(runs)).toEqual({ succeeded: 2, of: 3 });
  });
});
