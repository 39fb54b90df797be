import { DAY, HOUR, MINUTE } from '../../platform/time';

const UNITS = { day: DAY, hour: HOUR, minute: MINUTE };

/** Such as `5 hours old`. */
export function describeAge(age: number): string {
  const unit = Object.entries(UNITS).find(([, length]) => age >= length);
  if (!unit) {
    return 'under a minute old';
  }
  const count = Math.floor(age / unit[1]);
  return `${count} ${unit[0]}${count === 1 ? '' : 's'} old`;
}
