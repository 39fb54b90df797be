export type FaultKind =
  | 'replica killed'
  | 'child killed'
  | 'replica frozen'
  | 'database restarted'
  | 'source cut'
  | 'disk filled'
  | 'catalog failed'
  | 'peer failed';

/** The size of a round. Minutes are those of the fast clock. */
export interface Round {
  dashboards: number;
  /** How many of them have a slot every minute. */
  busy: number;
  /** The minutes between the slots of the others. */
  period: number;
  /** For how long there are slots and faults: an hour at most. */
  minutes: number;
  faults: Record<FaultKind, number>;
}

// Both keep to what two cores sustain.
export const FULL: Round = {
  dashboards: 500,
  busy: 20,
  period: 10,
  minutes: 40,
  faults: {
    'replica killed': 15,
    'child killed': 45,
    'replica frozen': 15,
    'database restarted': 15,
    'source cut': 25,
    'disk filled': 25,
    'catalog failed': 30,
    'peer failed': 35,
  },
};

export const SHORT: Round = {
  dashboards: 40,
  busy: 16,
  period: 3,
  minutes: 8,
  faults: {
    'replica killed': 2,
    'child killed': 4,
    'replica frozen': 2,
    'database restarted': 2,
    'source cut': 2,
    'disk filled': 3,
    'catalog failed': 2,
    'peer failed': 2,
  },
};
