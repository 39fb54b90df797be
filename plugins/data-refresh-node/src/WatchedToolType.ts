import type { z } from 'zod';
import type { Listing } from './Listing';
import type { RunReport } from './RunReport';
import type { ToolHttp } from './toolHttp';

/**
 * A tool's own schedule for a target.
 *
 * @public
 */
export interface ToolSchedule {
  /** As `spec.refresh.schedule` is written. Absent if it has none, or is `unreadable`. */
  schedule?: unknown;
  /** It has a schedule that cannot be written that way, so its verdict is Unknown. */
  unreadable?: boolean;
  /**
   * When the tool will next start it, in epoch milliseconds. Give it if the tool
   * does not say the schedule's time zone, which is then worked out from this.
   */
  nextRunAt?: number;
  /** It has a schedule, and the tool is not running it. */
  switchedOff: boolean;
}

/**
 * One sign-in to a tool. Its methods only translate, and reject with a
 * `ToolError`. After one of kind `unauthorized`, the backend signs in again.
 *
 * @public
 */
export interface ToolSession<TTarget> {
  /** Its newest refreshes, up to `limit`, in any order. It should take one request. */
  listRuns(target: TTarget, limit: number): Promise<RunReport[]>;
  /** All that the tool knows of a run, or undefined if it does not list it yet. */
  getRun(target: TTarget, id: string): Promise<RunReport | undefined>;
  /** The address of a run's page in the tool, for alerts. It is asked for only if the run has failed. */
  getRunUrl?(target: TTarget, id: string): Promise<string | undefined>;
  /** Resolves to the id under which the tool will list the new run. */
  trigger(target: TTarget): Promise<string>;
  cancel(target: TTarget, id: string): Promise<void>;
  getSchedule(target: TTarget): Promise<ToolSchedule>;
  listTargets(): Promise<{ target: TTarget; title: string }[]>;
  /** All that the tool has, for `dataRefresh.projects`. */
  discover?(): Promise<Listing<TTarget>>;
  /**
   * Has the tool show exactly these warnings, by the id of an item or a part, and
   * takes away all earlier ones. It keeps what people wrote, and writes only what differs.
   */
  showWarnings?(warnings: ReadonlyMap<string, string>): Promise<void>;
}

/**
 * A kind of tool in which dashboards refresh, such as `airflow`.
 *
 * @public
 */
export interface WatchedToolType<TSettings = unknown, TTarget = unknown> {
  /** The `type` that selects it under `dataRefresh.sources`. */
  type: string;
  /** Validates a source's keys, apart from those that every source has. */
  settingsSchema: z.ZodType<TSettings>;
  /** Validates `spec.refresh.target`. */
  targetSchema: z.ZodType<TTarget>;
  /** How often `getSchedule` is called, in milliseconds. By default, every two hours. */
  scheduleIntervalMs?: number;
  /** Passwords, hosts and user names, to remove from messages. */
  secrets(settings: TSettings): string[];
  /** Every request must go through `http`, which keeps to the source's rate budget. */
  signIn(settings: TSettings, http: ToolHttp): Promise<ToolSession<TTarget>>;
}
