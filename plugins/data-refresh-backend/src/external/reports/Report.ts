import {
  linkSchema,
  type CheckState,
} from 'backstage-plugin-data-refresh-common/internal';
import type {
  RunReport,
  StreamReport,
} from 'backstage-plugin-data-refresh-node';
import { memoize } from 'lodash';
import { createScrubber } from '../../query/engine/createScrubber';
import { secretsOf, type Sources } from '../../query/sources/Source';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { shorten } from '../formats/names';
import type { Mention } from './Endings';

/** A model, task, stream or child job, as one run left it. */
export interface PartReport extends StreamReport {
  /** The same in every run. By default, the name. */
  id?: string;
  /** A listing of any of these says whether it still exists. */
  groups?: string[];
  /** Dashboards do not read it, so its age is not the data's. */
  isAside?: boolean;
  /** The tool found it current, and did not build it again. */
  reused?: boolean;
}

/** A run, with what only some formats can say. */
export interface ReportedRun extends RunReport {
  streams?: PartReport[];
  /** The models that `target.models` left out. They count once it is edited to take them in. */
  unwanted?: PartReport[];
  /** It was not run because something upstream failed, so its data is suspect until it is. */
  skipped?: boolean;
  /** For senders that number no attempts: when `status` came about. */
  statusAt?: number;
  /** A job that this run started, and when it came into that state. */
  child?: PartReport & { at: number };
}

/** Evidence that nothing else of a group existed at a time. */
export interface Listing {
  group: string;
  at: number;
  /** Ids of parts, names of checks, or other groups. */
  kept: string[];
}

/** The result of a test that another tool has run. */
export interface ReportedCheck {
  /** Stable from run to run, and at most 200 characters. */
  name: string;
  state: CheckState;
  severity: 'error' | 'warn';
  /** Anyone may see it, so it holds none of the data. */
  message: string;
  /** The tool's own words, for those who may read the data. */
  detail?: string;
  /** The page of the run in which it failed. */
  url?: string;
  /** How many rows it found at fault. */
  totalRows?: number;
  /** A listing of any of these says whether it still exists. */
  groups?: string[];
}

/** What one request has told us about one dashboard. */
export interface Report {
  /** Absent if what happened was no refresh. */
  run?: ReportedRun;
  checks?: ReportedCheck[];
  listings?: Listing[];
  /** The names of checks that have turned out to be about something else. */
  withdrawn?: string[];
  /** What an owner has dismissed. */
  ended?: Mention[];
  /** When its sender says that it was so, which orders reports of the same thing. */
  at?: number;
  /** For the sender: why it counts as no refresh, or what else was left out. */
  note?: string;
}

/** The reports for one dashboard. */
export interface Delivery {
  dashboard: DashboardRecord;
  reports: Report[];
  build?: BuildFacts;
}

/**
 * What is known of a table from the tool that builds it and its upstreams. One
 * report then repairs a whole chain, so the tool's times must decide what was read when.
 */
export interface BuildFacts {
  /** Since when its present rows have been in place, with no test failing. */
  soundSince: number;
  /** No later than this, it stopped reading the upstreams that it no longer has. */
  rewiredAt: number;
  /** It was built from rows that have since failed a test. */
  readBadRows: boolean;
  /** Its runs copy nothing from upstream, so they cannot leave it suspect. */
  holdsNoData: boolean;
}

export const MAX_DETAIL = 10_000;

const MAX_SENTENCE = 500;
/** A longer one may not fit an index of PostgreSQL. */
const MAX_RUN_ID = 500;

const scrubberOf = memoize((sources: Sources) =>
  createScrubber(secretsOf(sources)),
);

/** A tool's own words, free of our secrets. They are cut last, since half a secret would not be recognised. */
export function scrubbed(sources: Sources, text: string, most: number): string {
  return scrubberOf(sources)(text.slice(0, most + 2000)).slice(0, most);
}

/** Makes what came from outside fit to store: free of our secrets, bounded, and in whole numbers. */
export function cleanReport(
  sources: Sources,
  { run, checks, listings, ...rest }: Report,
): Report {
  const name = (text: string): string =>
    shorten(text)
      .replace(/\p{Cc}/gu, ' ')
      .toWellFormed();
  const prose = (text: string, most: number): string =>
    scrubbed(sources, text, most);
  const whole = (value?: number): number | undefined =>
    value !== undefined && value >= 0 && value <= Number.MAX_SAFE_INTEGER
      ? Math.floor(value)
      : undefined;
  const numbers = <T extends object>(of: T): T =>
    Object.fromEntries(
      Object.entries(of).map(([key, value]) => [
        key,
        typeof value === 'number' ? whole(value) : value,
      ]),
    ) as T;

  const cleanPart = <T extends PartReport>(part: T): T => ({
    ...numbers(part),
    name: name(part.name),
    id: part.id && name(part.id),
  });
  const cleanRun = (report: ReportedRun): ReportedRun => ({
    ...numbers(report),
    id: (report.id.length > MAX_RUN_ID
      ? shorten(report.id)
      : report.id
    ).replace(/\p{Cc}/gu, ' '),
    message: report.message && prose(report.message, MAX_DETAIL),
    url: report.url && linkSchema.safeParse(report.url).data,
    warnings: report.warnings
      ?.slice(0, 100)
      .map(warning => prose(warning, MAX_SENTENCE)),
    streams: report.streams?.map(cleanPart),
    unwanted: report.unwanted?.map(cleanPart),
    child: report.child && cleanPart(report.child),
  });
  return {
    ...rest,
    run: run && cleanRun(run),
    listings: listings?.map(each => ({ ...each, kept: each.kept.map(name) })),
    checks: checks?.map(check => ({
      ...numbers(check),
      name: name(check.name),
      message: check.message.slice(0, MAX_SENTENCE),
      detail: check.detail && prose(check.detail, 2000),
    })),
  };
}
