import type {
  FailureClass,
  RunStatus,
  RunTrigger,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { FaultKind, Round } from './rounds';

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
  dashboardId: number;
  /** Its id in the job that reported it. */
  outsideId: string | null;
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

/** The end of a run elsewhere, which the plugin acknowledged. */
export interface Report {
  dashboard: string;
  kind: 'pushed' | 'discovered';
  id: string;
  status: 'succeeded' | 'failed';
}

/** A verdict that was read after a report had been acknowledged, and before the next was sent. */
export interface Sighting extends Pick<Report, 'dashboard' | 'kind'> {
  /** The id of the reported run. */
  after: string;
  isBroken: boolean;
  verdict: Verdict;
}

/** All that was seen of a round. The invariants are judged on this alone. */
export interface Evidence {
  dashboards: Dashboard[];
  planned: Round['faults'];
  struck: FaultKind[];
  /** How many errors came of each fault that the plugin might have missed. */
  felt: Partial<Record<FaultKind, number>>;
  crashes: number;
  /** In the order of their ids, before any correction of the clock. */
  runs: Run[];
  /** The same at the very end. */
  lastRuns: Run[];
  reports: Report[];
  /** How often a report had to be sent again. */
  resent: number;
  sightings: Sighting[];
  /** What the last release left when it had stopped, and how many migrations followed. */
  upgrade?: {
    at: number;
    runs: Run[];
    openIncidents: string[];
    migrations: number;
  };
  /** The runs, some slots after the clock was set back. Those up to `lastRun` are from before. */
  correction?: { busy: string[]; lastRun: number; runs: Run[]; seenAt: number };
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
