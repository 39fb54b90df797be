import type { Status } from './Status';

export const SWITCHED_OFF = 'Its tool has switched its schedule off.';

export const NEVER_ENDED = 'The refresh began, and its end was never reported.';

/** Why a watched dashboard's status is unknown. */
export function silenceOf({ watch }: Status): string {
  return watch?.silence
    ? `Its tool has not answered for 15 minutes. ${watch.silence.reason}`
    : 'Its tool has not been asked for 15 minutes longer than it should have been.';
}
