import { SourceError } from 'backstage-plugin-data-refresh-node/driver';

const DAY = 86_400_000;
const MAX_REMEMBERED = 100_000;

const formats = new Map<string, Intl.DateTimeFormat>();
/** The offsets that a zone has around a day. Looking one up is slow. */
const offsetsByDay = new Map<string, string[]>();

function offsetAt(timeZone: string, instant: number): string {
  if (!formats.has(timeZone)) {
    const options = { timeZone, timeZoneName: 'longOffset' } as const;
    formats.set(timeZone, new Intl.DateTimeFormat('en-US', options));
  }
  return formats.get(timeZone)!.format(instant).split('GMT')[1] || '+00:00';
}

function toMillis(offset: string): number {
  const [hours, minutes, seconds = 0] = offset.slice(1).split(':').map(Number);
  const size = ((hours * 60 + minutes) * 60 + seconds) * 1000;
  return offset.startsWith('-') ? -size : size;
}

/** The offsets with which a zone's clocks have shown a time. */
function offsetsOf(zone: string, onClock: number): string[] {
  const day = Math.floor(onClock / DAY);
  const key = `${zone} ${day}`;
  let offsets = offsetsByDay.get(key);
  if (!offsets) {
    if (offsetsByDay.size >= MAX_REMEMBERED) {
      offsetsByDay.clear();
    }
    offsets = [
      ...new Set([day - 1, day + 2].map(n => offsetAt(zone, n * DAY))),
    ];
    offsetsByDay.set(key, offsets);
  }
  return offsets.length === 1
    ? offsets
    : offsets.filter(each => offsetAt(zone, onClock - toMillis(each)) === each);
}

/** Turns `2027-03-04 10:00:00.5 Asia/Tokyo` into `2027-03-04 10:00:00.5+09:00`. */
export function withOffset(value: string, column: string): string {
  const space = value.lastIndexOf(' ');
  const local = value.slice(0, space);
  const zone = value.slice(space + 1);
  if (zone === 'UTC') {
    return `${local}Z`;
  }
  if (/^[-+]/.test(zone)) {
    return local + zone;
  }
  const onClock = Date.parse(`${local.slice(0, 19).replace(' ', 'T')}Z`);
  const offsets = Number.isNaN(onClock) ? [] : offsetsOf(zone, onClock);
  if (offsets.length !== 1) {
    throw new SourceError(
      'query_error',
      `Column "${column}" holds ${value}, which is not one moment: Trino sends no offset, and clocks repeat an hour when they go back. Select the column AT TIME ZONE 'UTC'.`,
    );
  }
  return local + offsets[0];
}
