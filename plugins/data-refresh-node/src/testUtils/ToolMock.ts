import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { RunReport } from '../RunReport';
import { MockServer } from './MockServer';

/**
 * A run in a {@link ToolMock}.
 *
 * @public
 */
export interface MockRun {
  id: string;
  status: RunReport['status'];
  createdAt: number;
  startedAt?: number;
  finishedAt?: number;
  /** Sent in place of the tool's word for `status`. */
  toolStatus?: string;
  /** The tool's word for the kind of run, such as `reset` or `backfill`. */
  kind?: string;
  message?: string;
  rows?: number;
  streams?: { name: string; toolStatus?: string; rows?: number }[];
  /** The tool has accepted it, and does not show it yet. */
  hidden?: boolean;
  /** Laid over the run's entry in the tool's replies. */
  fields?: object;
}

/**
 * Something that a {@link ToolMock} refreshes, with its runs.
 *
 * @public
 */
export interface MockTarget<TTarget> {
  target: TTarget;
  title: string;
  /** Oldest first. */
  runs: MockRun[];
  /** In the tool's own form. */
  schedule?: object;
  switchedOff: boolean;
  /** Laid over the target's entry in the tool's lists. */
  fields?: object;
}

/**
 * Whether a run of a mock has yet to end.
 *
 * @public
 */
export const isOpen = (run: MockRun): boolean =>
  run.status === 'queued' || run.status === 'running';

/**
 * A time in epoch milliseconds as ISO 8601, for a mock's replies.
 *
 * @public
 */
export const iso = (time?: number): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

/**
 * The state that every tool's mock keeps, and the controls that tests have
 * over it.
 *
 * @public
 */
export abstract class ToolMock<
  TSettings = unknown,
  TTarget = unknown,
> extends MockServer {
  /** Replace it to follow a test's clock. */
  now = (): number => Date.now();
  signIns = 0;
  /** Laid over each run that a request starts. */
  onTrigger: Partial<MockRun> = {};
  protected readonly targets: MockTarget<TTarget>[] = [];
  protected readonly tokens = new Set<string>();

  abstract get settings(): TSettings;
  protected abstract newTarget(): TTarget;
  protected abstract dailySchedule(time: string): object;

  addTarget(
    title = `Target ${this.targets.length + 1}`,
    target = this.newTarget(),
  ): TTarget {
    this.targets.push({ target, title, runs: [], switchedOff: false });
    return target;
  }

  rename(target: TTarget, title: string): void {
    this.stateOf(target).title = title;
  }

  /** Takes owners, tags and the like, in the tool's own form. */
  setFields(target: TTarget, fields: object): void {
    this.stateOf(target).fields = fields;
  }

  /** By default a success. Times that are not given are now. */
  addRun(target: TTarget, fields: Partial<MockRun> = {}): MockRun {
    const createdAt = fields.startedAt ?? fields.finishedAt ?? this.now();
    const run: MockRun = {
      id: this.newRunId(),
      status: 'queued',
      createdAt,
      ...fields,
    };
    this.stateOf(target).runs.push(run);
    return this.advance(run, fields.status ?? 'succeeded', fields);
  }

  advance(
    run: MockRun,
    status: MockRun['status'],
    fields: Partial<MockRun> = {},
  ): MockRun {
    run.status = status;
    run.hidden = false;
    run.startedAt =
      status === 'queued' ? undefined : (run.startedAt ?? run.createdAt);
    run.finishedAt = isOpen(run) ? undefined : this.now();
    return Object.assign(run, fields);
  }

  /** Oldest first, hidden ones included. */
  runsOf(target: TTarget): MockRun[] {
    return this.stateOf(target).runs;
  }

  /** Takes a daily `HH:mm` in UTC, or a schedule in the tool's own form. */
  setSchedule(target: TTarget, schedule: string | object): void {
    Object.assign(this.stateOf(target), {
      schedule:
        typeof schedule === 'string' ? this.dailySchedule(schedule) : schedule,
      switchedOff: false,
    });
  }

  switchOff(target: TTarget): void {
    this.stateOf(target).switchedOff = true;
  }

  expireTokens(): void {
    this.tokens.clear();
  }

  protected newRunId(): string {
    return randomUUID();
  }

  protected issueToken(): string {
    const token = randomUUID();
    this.signIns += 1;
    this.tokens.add(token);
    return token;
  }

  protected find(target: TTarget): MockTarget<TTarget> | undefined {
    return this.targets.find(state => isDeepStrictEqual(state.target, target));
  }

  protected stateOf(target: TTarget): MockTarget<TTarget> {
    const state = this.find(target);
    if (!state) {
      throw new Error(`The mock has no target ${JSON.stringify(target)}`);
    }
    return state;
  }

  protected startRun(target: TTarget, fields: Partial<MockRun> = {}): MockRun {
    return this.addRun(target, {
      status: 'queued',
      ...fields,
      ...this.onTrigger,
    });
  }

  /** Oldest first. */
  protected shown({ runs }: MockTarget<TTarget>): MockRun[] {
    return runs
      .filter(run => !run.hidden)
      .sort((a, b) => a.createdAt - b.createdAt);
  }
}
