import { toolTimezone } from './toolTimezone';

describe('toolTimezone', () => {
  it.each([
    ['Asia/Kolkata', 'Asia/Kolkata'],
    ['UTC', 'UTC'],
    ['Zulu', 'UTC'],
    ['CET', 'Europe/Brussels'],
    ['EST5EDT', 'America/New_York'],
    ['Japan', 'Asia/Tokyo'],
    ['+01:00', undefined],
    ['Mars/Olympus', undefined],
  ])('reads %s as %s', (name, zone) => {
    expect(toolTimezone(name)).toBe(zone);
  });
});
