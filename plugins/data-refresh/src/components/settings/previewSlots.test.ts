import { NOW, aDashboard, aRun, at } from '../../__testUtils__/fixtures';
import { MINUTE } from '../../format/time';
import { previewSlots } from './previewSlots';

describe('previewSlots', () => {
  const hourly = aDashboard({ nextRunAt: at(40 * MINUTE) });
  const retrying = aDashboard({
    nextRunIsRetry: true,
    lastRun: aRun({ slotAt: at(-5 * MINUTE) }),
  });
  const manual = aDashboard({ schedule: 'manual', nextRunAt: null });

  it.each([
    ['the same interval keeps its slots', '1h', hourly, [40, 100]],
    ['a new one counts from the last slot', '30m', hourly, [10, 40]],
    ['one that has already passed is due at once', '15m', hourly, [0, 15]],
    ['a retry is not a slot', '1h', retrying, [55, 115]],
    ['a first schedule is due at once', '1h', manual, [0, 60]],
  ])('%s', (_, every, dashboard, minutes) => {
    const slots = previewSlots({ every }, dashboard, NOW).slice(0, 2);
    expect(slots.map(slot => (slot - NOW) / MINUTE)).toEqual(minutes);
  });
});
