import { isZoneFound, zoneOptions } from './zones';

describe('the time zones', () => {
  it.each([
    ['Kolkata', 'Asia/Kolkata'],
    ['calcutta', 'Asia/Kolkata'],
    ['Kyiv', 'Europe/Kyiv'],
    ['New_York', 'America/New_York'],
    ['america/new york', 'America/New_York'],
    ['São Paulo', 'America/Sao_Paulo'],
    ['Ho Chi Minh', 'Asia/Ho_Chi_Minh'],
  ])('are searched for %s', (search, zone) => {
    const found = zoneOptions('UTC').filter(each => isZoneFound(each, search));
    expect(found.map(({ id }) => id)).toEqual([zone]);
  });

  it('are all there, each once', () => {
    const resolved = zoneOptions('UTC').map(
      ({ id }) =>
        new Intl.DateTimeFormat('en', { timeZone: id }).resolvedOptions()
          .timeZone,
    );
    expect(resolved.sort()).toEqual(
      [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].sort(),
    );
  });
});
