export type FaultKind =
  | 'replica killed'
  | 'child killed'
  | 'replica frozen'
  | 'database restarted'
  | 'pooler restarted'
  | 'database disk filled'
  | 'scratch disk filled'
  | 'source cut'
  | 'bucket failed'
  | 'catalog failed'
  | 'catalog killed'
  | 'peer failed'
  | 'clock jumped'
  | 'clock corrected'
  | 'upgrade';

/** The size of a round. Minutes are those of the fast clock. */
export interface Round {
  dashboards: number;
  /** How many of them have a slot every minute. */
  busy: number;
  /** The minutes between the slots of the others. */
  period: number;
  /** How many more dashboards report their own runs. */
  pushed: number;
  /** For how long there are slots and faults: an hour at most. */
  minutes: number;
  /** A pooler, a bucket or the last release is set up only if a fault needs it. */
  faults: Partial<Record<FaultKind, number>>;
}

// Both keep to what two cores sustain.
export const FULL: Round = {
  dashboards: 200,
  busy: 20,
  period: 10,
  pushed: 6,
  minutes: 36,
  faults: {
    'replica killed': 12,
    'child killed': 60,
    'replica frozen': 12,
    'database restarted': 14,
    'pooler restarted': 22,
    'database disk filled': 28,
    'scratch disk filled': 32,
    'source cut': 42,
    'bucket failed': 30,
    'catalog failed': 40,
    'catalog killed': 3,
    'peer failed': 45,
    'clock jumped': 8,
    'clock corrected': 1,
    upgrade: 1,
  },
};

/** It needs nothing but PostgreSQL. */
export const SHORT: Round = {
  dashboards: 24,
  busy: 18,
  period: 2,
  pushed: 3,
  minutes: 5,
  faults: {
    'replica killed': 1,
    'child killed': 3,
    'replica frozen': 1,
    'database restarted': 2,
    'scratch disk filled': 3,
    'source cut': 2,
    'catalog failed': 2,
    'peer failed': 2,
    'clock jumped': 1,
  },
};
