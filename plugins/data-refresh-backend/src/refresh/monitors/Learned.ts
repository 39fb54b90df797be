import type {
  Column,
  MonitorKind,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Measurement, Values } from '../../query/measure/Measurement';

/** What was measured in one run, or in one of the data's own days. */
export interface Sample {
  per: 'run' | 'day';
  /** The local time, counted in milliseconds as if it were UTC. */
  at: number;
  values: Values;
  /** A day that is still filling, or that the data's window cuts off. */
  partial?: boolean;
  /** The values that failed, and so are not learned. Each has what it was before, if it was rewritten. */
  failed?: Record<string, number | null>;
  /** The values that an owner has marked as normal. */
  accepted?: Values;
}

/** When something last changed, and how long it usually takes to. */
export interface Pause {
  mark: string;
  firstAt: number;
  changedAt: number;
  seenAt: number;
  /** The latest times between two changes. */
  gaps: number[];
  /** The longest that it was seen to stand still without failing. */
  longest: number;
  /** What has become of the present pause. */
  fate?: 'failed' | 'accepted';
}

/** What the monitors of one dataset or table remember, besides its samples. */
export interface Memory {
  query: string;
  zone: string;
  columns?: {
    reading: string;
    /** A column has no kind until it has had a value. */
    known: { name: string; kind?: string }[];
    /** They are those of an earlier query, so their loss holds nothing back. */
    edited?: boolean;
  };
  emptied?: {
    since: number;
    fewest: number;
    last: number;
    /** Its row count has not always been the same. */
    varies?: boolean;
    /** It has been emptied before, and that was normal. */
    clears?: boolean;
    /** The columns that have always had values. Absent until they are measured. */
    filled?: string[];
  };
  /** The columns that have always been unique. */
  keys?: string[];
  freshness?: { newest?: Pause; content?: Pause };
  /** The data's own days are its history. */
  daily?: {
    newestDay: number;
    /** The newest day is not whole until a later one has begun. */
    fillsLate?: boolean;
    /** The measures whose past days may be rewritten. */
    rewritten?: string[];
  };
  /** What each failed monitor has failed on. */
  failed: Partial<Record<MonitorKind, string[]>>;
}

export interface Learned {
  memory?: Memory;
  /** Oldest first, within each `per`. */
  samples: Sample[];
}

/** One look at a dataset or a table. */
export interface Observation {
  now: number;
  zone: string;
  /** Changes when the query does, which restarts the learning. */
  query: string;
  /** Changes when the same values may be given other types. */
  reading: string;
  columns: Column[];
  /** Absent if it could not be measured. */
  measurement?: Measurement;
  /** The row count, where that is known without a measurement. */
  rows?: number;
  /** Changes when the data does. */
  fingerprint?: string;
  mayBeEmpty?: boolean;
  /** Only the days from `firstDayNeeded` on were read. */
  recentOnly?: boolean;
  /** No row was read, since the table's metadata shows no change. */
  unchanged?: boolean;
  /** No row was read, though some may have changed. */
  unread?: boolean;
}

/** Something that is not as it usually is. */
export interface Deviation {
  state: 'failed' | 'warned';
  /** The measure or the column that it is about. */
  key: string;
  /** Holds data. */
  sentence: string;
}

/** What one monitor found. It is `pending` while it has too little history. */
export interface MonitorFinding {
  state: 'passed' | 'warned' | 'failed' | 'pending';
  /** Failures first. */
  deviations: Deviation[];
  /** The data must not be published. */
  holds?: boolean;
}

export function findingOf(
  deviations: Deviation[],
  judged: boolean = true,
): MonitorFinding {
  const sorted = [
    ...deviations.filter(({ state }) => state === 'failed'),
    ...deviations.filter(({ state }) => state === 'warned'),
  ];
  return {
    state: sorted[0]?.state ?? (judged ? 'passed' : 'pending'),
    deviations: sorted,
  };
}
