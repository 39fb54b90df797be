/** The old names that `Intl` does not turn into a city in every version of Node. */
const CITIES = new Map([
  ['WET', 'Europe/Lisbon'],
  ['CET', 'Europe/Brussels'],
  ['MET', 'Europe/Brussels'],
  ['EET', 'Europe/Athens'],
  ['EST5EDT', 'America/New_York'],
  ['CST6CDT', 'America/Chicago'],
  ['MST7MDT', 'America/Denver'],
  ['PST8PDT', 'America/Los_Angeles'],
]);

/**
 * A zone that a tool calls by an old name, such as `CET` or `Japan`, under the
 * name that a schedule takes. It is undefined for an offset or an unknown name.
 *
 * @public
 */
export function toolTimezone(name: string): string | undefined {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', {
      timeZone: CITIES.get(name) ?? name,
    }).resolvedOptions();
    return [name, timeZone].find(each => each.includes('/') || each === 'UTC');
  } catch {
    return undefined;
  }
}
