import { DateTime, IANAZone } from 'luxon';

/** Gives the time, in epoch milliseconds like every time in the backend. */
export type Clock = () => number;

/** A stretch of time that includes `from` and not `to`. */
export interface Period {
  from: number;
  to: number;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function toIso(time: number): string;
export function toIso(time: number | null): string | null;
export function toIso(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}

/** A deadline as it is stored: null if it never comes. */
export function finite(deadline: number): number | null {
  return deadline === Infinity ? null : deadline;
}

/** Whether a stored deadline has come. */
export function hasCome(deadline: number | null, now: number): boolean {
  return deadline !== null && deadline <= now;
}

/** Such as `2027-01`. */
export function monthOf(time: number, zone: string): string {
  return DateTime.fromMillis(time, { zone }).toFormat('yyyy-MM');
}

/** A time as the clocks of a zone show it, counted as if that were UTC. */
export function localTime(time: number, zone: string): number {
  return time + IANAZone.create(zone).offset(time) * MINUTE;
}

/** The day of a time, counted from 1970, in UTC or in a zone. */
export function dayOf(time: number, zone?: string): number {
  return Math.floor((zone ? localTime(time, zone) : time) / DAY);
}

/** The day of a date such as `2027-01-31`, or NaN if it is none. */
export function dayOfDate(date: string): number {
  return Date.parse(date) / DAY;
}

export function dateOfDay(day: number): string {
  return toIso(day * DAY).slice(0, 10);
}

/** The earliest of some deadlines, or null if none ever comes. */
export function earliest(deadlines: (number | null)[]): number | null {
  return finite(Math.min(...deadlines.map(deadline => deadline ?? Infinity)));
}

export function earliestAfter(
  now: number,
  deadlines: (number | null)[],
): number | null {
  return earliest(deadlines.filter(deadline => !hasCome(deadline, now)));
}

/** Counts what happens in the present minute of the clock. */
export class MinuteCount {
  private minute = 0;
  private count = 0;

  constructor(private readonly clock: Clock) {}

  get value(): number {
    return this.minute === this.presentMinute() ? this.count : 0;
  }

  add(): void {
    this.count = this.value + 1;
    this.minute = this.presentMinute();
  }

  private presentMinute(): number {
    return Math.floor(this.clock() / MINUTE);
  }
}

/** A time that was stored while the clock was `lead` ahead, if it is still in the future. */
export function movedBack<T extends number | null>(
  time: T,
  now: number,
  lead: number,
): T {
  return time !== null && time > now ? ((time - lead) as T) : time;
}

/** A clock for measuring waits in memory, which does not go back when `clock` is corrected. */
export function steady(clock: Clock): Clock {
  let last = clock();
  let time = last;
  return () => {
    const now = clock();
    time += Math.max(0, now - last);
    last = now;
    return time;
  };
}

/** A wait in memory, which a correction of the clock cannot lengthen. It is over until it is first started. */
export class Wait {
  private readonly clock: Clock;
  private endsAt = -Infinity;

  constructor(clock: Clock) {
    this.clock = steady(clock);
  }

  get isOver(): boolean {
    return this.clock() >= this.endsAt;
  }

  start(length: number): void {
    this.endsAt = this.clock() + length;
  }
}

/** For people to read. */
export function formatTime(
  time: number,
  { timezone }: { timezone: string },
): string {
  return `${DateTime.fromMillis(time, { zone: timezone }).toFormat('yyyy-MM-dd HH:mm')} ${timezone}`;
}
