import type { Verdict } from 'backstage-plugin-data-refresh-common';

const [GREEN, RED, GREY] = ['#1a7f37', '#cf222e', '#59636e'];
export const AMBER = '#9a6700';

interface Look {
  label: string;
  /** White text can be read on it. */
  colour: string;
  /** What the verdict means to someone who only reads the numbers. */
  sentence: string;
}

export const LOOKS: Record<Verdict, Look> = {
  invalid: {
    label: 'invalid definition',
    colour: RED,
    sentence:
      'These numbers are not being refreshed, because of a mistake in how they are set up.',
  },
  failing: {
    label: 'failing',
    colour: RED,
    sentence:
      'These numbers may be out of date or incomplete, because their refresh is failing.',
  },
  archived: {
    label: 'archived',
    colour: GREY,
    sentence: 'These numbers are archived, and are no longer refreshed.',
  },
  check_failed: {
    label: 'check failed',
    colour: RED,
    sentence:
      'These numbers may be wrong or out of date, because a check on the data did not pass.',
  },
  paused: {
    label: 'paused',
    colour: GREY,
    sentence:
      'These numbers may be out of date, because their refresh is paused.',
  },
  plan_lapsed: {
    label: 'plan lapsed',
    colour: GREY,
    sentence:
      'These numbers may be out of date, because their refresh is stopped until a plan is renewed.',
  },
  unknown: {
    label: 'unknown',
    colour: AMBER,
    sentence: 'It is not known whether these numbers are up to date.',
  },
  not_scheduled: {
    label: 'not scheduled',
    colour: GREY,
    sentence:
      'These numbers have no refresh schedule, so judge them by their age.',
  },
  awaiting_first_run: {
    label: 'awaiting first run',
    colour: GREY,
    sentence: 'These numbers have not had their first refresh yet.',
  },
  stale: {
    label: 'stale',
    colour: AMBER,
    sentence: 'These numbers are out of date, because a refresh is overdue.',
  },
  upstream_problem: {
    label: 'upstream problem',
    colour: AMBER,
    sentence:
      'These numbers may be wrong or out of date, because of a problem with the data that they are made from.',
  },
  up_to_date: {
    label: 'up to date',
    colour: GREEN,
    sentence: 'These numbers are up to date.',
  },
};
