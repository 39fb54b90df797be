import type {
  FailureClass,
  RunStatus,
  RunTrigger,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { FaultKind } from './rounds';

// Times are the fast clock's, and a `dashboard` is an entity ref.

export interface Dashboard {
  ref: string;
  slots: number[];
  period: number;
  grace?: number;
  /** Its check fails on data that was read while the source was spoilt. */
  fragileCheck: boolean;
}

export interface Run {
  id: string;
  dashboard: string;
  purpose: 'refresh' | 'check';
  status: RunStatus;
  trigger: RunTrigger;
  failure: FailureClass | null;
  slotAt: number | null;
  queuedAt: number;
  startedAt: number | null;
  finishedAt: number | null;
}

/** One execution of a dashboard's first query, as the source saw it. */
export interface Query {
  dashboard: string;
  at: number;
  edition: number;
  spoilt: boolean;
}

/** One that the alert peer took. */
export interface Message {
  id: string;
  type: string;
  incident: string;
  dashboard: string;
  writtenAt: number;
  text: string;
}

/** A dashboard's served data, and then the other dataset of the same run. */
export interface Read {
  dashboard: string;
  askedAt: number;
  verdict: Verdict;
  /** The JSON reply, unparsed. */
  main: string;
  /** The CSV reply. It is absent if that request got no answer. */
  twin?: { status: number; text: string };
}

/** All that was seen of a round. The invariants are judged on this alone. */
export interface Evidence {
  dashboards: Dashboard[];
  faults: { kind: FaultKind; planned: number; struck: number }[];
  /** How many requests each stand-in failed. */
  refused: { source: number; catalog: number; peer: number };
  crashes: number;
  /** In the order of their ids. */
  runs: Run[];
  /** When sweeps were seen to have ended. */
  sweeps: number[];
  /** What the activity feed says: that a run stands for the slots since some time. */
  standIns: { runId: string; since: number }[];
  queries: Query[];
  messages: Message[];
  reads: Read[];
  /** The keys of the incidents that the plugin has open at the end. */
  openIncidents: string[];
  secrets: Record<string, string>;
  /** Each log and table, whole. */
  texts: Record<string, string>;
  /** The processes and temporary files, before and after an orderly shutdown. */
  idle: Footprint;
  stopped: Footprint;
}

export interface Footprint {
  processes: string[];
  files: string[];
}
