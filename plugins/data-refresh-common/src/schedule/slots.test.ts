import fc from 'fast-check';
import { DateTime } from 'luxon';
import { createDefinitionParser } from '../definition';
import { latestSlot, nextSlot } from './slots';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const at = text => Date.parse(`2027-${text.replace(' ', 'T')}Z`);

const parse = createDefinitionParser({ namespace: 'default', timezone: 'UTC' });
const read = schedule => parse({ schedule }).definition.schedule;

function slotsBetween(schedule, from, to) {
  const slots = [];
  for (
    let slot = nextSlot(schedule, from);
    slot < to;
    slot = nextSlot(schedule, slot, from)
  ) {
    slots.push(slot);
  }
  return slots;
}

describe('nextSlot', () => {
  it.each([
    [
      { times: '02:30', timezone: 'America/New_York' },
      '03-13 00:00',
      ['03-13 07:30', '03-14 07:00', '03-15 06:30'],
    ],
    [
      { times: '01:30', timezone: 'America/New_York' },
      '11-06 00:00',
      ['11-06 05:30', '11-07 05:30', '11-08 06:30'],
    ],
    [
      { times: '02:30', timezone: 'Europe/Amsterdam' },
      '10-31 01:10',
      ['11-01 01:30'],
    ],
    [
      { times: '02:00, 02:30, 03:00', timezone: 'Europe/Amsterdam' },
      '03-28 00:00',
      ['03-28 01:00', '03-29 00:00'],
    ],
    [
      { times: '02:15', timezone: 'Australia/Lord_Howe' },
      '10-01 00:00',
      ['10-01 15:45', '10-02 15:30', '10-03 15:15'],
    ],
    [
      {
        days: 'mon, thu',
        times: '06:30, 12:00',
        timezone: 'W. Europe Standard Time',
      },
      '01-04 06:00',
      ['01-04 11:00', '01-07 05:30', '01-07 11:00'],
    ],
    [
      { days: 'weekdays', times: '06:00', except: '2027-12-24, 2027-12-27' },
      '12-23 07:00',
      ['12-28 06:00', '12-29 06:00'],
    ],
    [
      { times: ['02:00', '14:00'], timezone: 'America/Toronto' },
      '03-13 20:00',
      ['03-14 07:00', '03-14 18:00', '03-15 06:00'],
    ],
    [
      { times: ['01:00', '01:30', '14:00'], timezone: 'America/Toronto' },
      '11-06 20:00',
      ['11-07 05:00', '11-07 05:30', '11-07 19:00'],
    ],
    [
      { cron: '0 */2 * * *', timezone: 'America/Toronto' },
      '03-14 04:00',
      ['03-14 05:00', '03-14 07:00', '03-14 08:00'],
    ],
    [{ cron: '0 16 */2 * SAT' }, '01-01 00:00', ['01-09 16:00', '01-23 16:00']],
    [{ cron: '0 16 4 * */2' }, '01-01 00:00', ['02-04 16:00', '03-04 16:00']],
    [
      { cron: '0 16 1-31/2 * SAT' },
      '01-01 00:00',
      ['01-01 16:00', '01-02 16:00', '01-03 16:00', '01-05 16:00'],
    ],
    [{ cron: '0/15 * * * *' }, '01-01 00:40', ['01-01 00:45', '01-01 01:00']],
    [{ cron: '0 20/3 * * *' }, '01-01 21:00', ['01-01 23:00', '01-02 20:00']],
    [
      { cron: '0 6 * * mon-fri;0 10 * * sat,sun' },
      '01-01 00:40',
      ['01-01 06:00', '01-02 10:00'],
    ],
    [{ cron: '@hourly' }, '01-01 00:40', ['01-01 01:00', '01-01 02:00']],
    [{ cron: '@daily' }, '01-01 00:40', ['01-02 00:00', '01-03 00:00']],
    [{ cron: ' @Midnight' }, '01-01 00:40', ['01-02 00:00', '01-03 00:00']],
    [{ cron: '@weekly' }, '01-01 00:40', ['01-03 00:00', '01-10 00:00']],
    [{ cron: '@monthly' }, '01-01 00:40', ['02-01 00:00', '03-01 00:00']],
    [{ cron: '0 6 L * *' }, '01-31 06:00', ['02-28 06:00', '03-31 06:00']],
    [
      { cron: '0 1,2 * * *', timezone: 'Europe/London' },
      '10-30 12:00',
      ['10-31 00:00', '10-31 02:00', '11-01 01:00'],
    ],
    [
      { every: '9h', except: '2027-01-02', timezone: 'Asia/Tokyo' },
      '01-01 00:00',
      ['01-01 09:00', '01-02 21:00'],
    ],
  ])('of %j after %s', (schedule, after, expected) => {
    const end = at(expected[expected.length - 1]) + 1;
    expect(slotsBetween(read(schedule), at(after), end)).toEqual(
      expected.map(at),
    );
  });

  it.each(['10-30 23:59', '03-27 23:59'])(
    'keeps the real spacing of a frequent cron through the change after %s',
    after => {
      const schedule = read({
        cron: '*/15 * * * *',
        timezone: 'Europe/London',
      });
      const first = at(after) + MINUTE;
      expect(slotsBetween(schedule, at(after), first + 180 * MINUTE)).toEqual(
        Array.from({ length: 12 }, (_, index) => first + index * 15 * MINUTE),
      );
    },
  );

  it.each(['@yearly', '@annually'])('reads %s as 1 January', cron => {
    expect(nextSlot(read({ cron }), at('01-01 00:40'))).toBe(
      Date.parse('2028-01-01T00:00Z'),
    );
  });

  it('has none for a manual schedule', () => {
    expect(nextSlot('manual', 0)).toBe(Infinity);
  });

  const changes = fc.constantFrom(
    ['America/New_York', '03-14'],
    ['America/New_York', '11-07'],
    ['Europe/Amsterdam', '03-28'],
    ['Europe/Amsterdam', '10-31'],
    ['Australia/Lord_Howe', '04-04'],
    ['Australia/Lord_Howe', '10-03'],
    ['America/Santiago', '09-05'],
    ['America/Havana', '11-07'],
  );

  it('runs a daily time at the first instant that the clocks reach it', () => {
    fc.assert(
      fc.property(changes, fc.nat(15), fc.nat(DAY), ([zone, day], n, skew) => {
        const time = DateTime.fromMillis(n * 15 * MINUTE, { zone: 'utc' });
        const wanted = `2027-${day} ${time.toFormat('HH:mm')}`;
        const wall = instant =>
          DateTime.fromMillis(instant, { zone }).toFormat('yyyy-MM-dd HH:mm');
        let expected = at(`${day} 00:00`) - DAY;
        while (wall(expected) < wanted) {
          expected += 15 * MINUTE;
        }

        const schedule = { times: [time.toFormat('HH:mm')], timezone: zone };
        const within = 1 + (skew % (22 * 60 * MINUTE));
        expect(nextSlot(schedule, expected - within)).toBe(expected);
        expect(nextSlot(schedule, expected + within - 1)).toBeGreaterThan(
          expected + 22 * 60 * MINUTE,
        );
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('runs each of several times once, as times and as a cron, when the clocks change', () => {
    const some = values => fc.subarray(values, { minLength: 1 });
    fc.assert(
      fc.property(
        changes,
        some([0, 1, 2, 3, 14, 23]),
        some([0, 15, 30]),
        ([zone, day], hours, minutes) => {
          const from = at(`${day} 00:00`) - DAY;
          const to = from + 2 * DAY;
          const wall = instant =>
            instant + DateTime.fromMillis(instant, { zone }).offset * MINUTE;
          // Walks real time, and fires when the clocks first pass a wanted time.
          const expected = new Set();
          let reached = wall(from);
          for (let now = from; now < to; now += 15 * MINUTE) {
            while (reached < wall(now)) {
              reached += 15 * MINUTE;
              const time = new Date(reached);
              if (
                hours.includes(time.getUTCHours()) &&
                minutes.includes(time.getUTCMinutes())
              ) {
                expected.add(now);
              }
            }
          }

          const times = hours.flatMap(hour =>
            minutes.map(each => `${hour}:${String(each).padStart(2, '0')}`),
          );
          for (const form of [
            { times },
            { cron: `${minutes} ${hours} * * *` },
          ]) {
            expect(
              slotsBetween(read({ ...form, timezone: zone }), from, to),
            ).toEqual([...expected]);
          }
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  });

  it('gives the same answers in whatever order it is asked', () => {
    const clockChanges = ['03-14 05:00', '11-07 04:00'].map(at);
    const times = clockChanges.flatMap(start =>
      Array.from({ length: 40 }, (_, n) => start + n * 7.01 * MINUTE),
    );
    for (const start of ['*/15 *', '30 *', '30 1,2', '0 1-3', '45 1']) {
      // Two spellings, so that neither is answered from what the other found.
      const next = months => time =>
        nextSlot(
          { cron: `${start} * ${months} *`, timezone: 'America/New_York' },
          time,
        );
      expect(times.map(next('1-12'))).toEqual(
        [...times].reverse().map(next('2-11')).reverse(),
      );
    }
  });
});

describe('latestSlot', () => {
  it('is the last of the slots that have come', () => {
    const schedules = fc.constantFrom(
      { every: '47m' },
      { every: '5h', except: '2027-03-28' },
      { times: '02:30, 18:00', days: 'sun, tue', timezone: 'Europe/Amsterdam' },
      { cron: '*/20 9-10 * * *' },
    );
    fc.assert(
      fc.property(schedules, fc.nat(6 * DAY), (given, downtime) => {
        const schedule = read(given);
        const due = nextSlot(schedule, at('03-25 00:00'));
        const now = due + downtime;
        expect(latestSlot(schedule, due, now)).toBe(
          slotsBetween(schedule, due, now + 1).pop() ?? due,
        );
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
