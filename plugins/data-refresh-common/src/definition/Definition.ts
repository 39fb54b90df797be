import { z } from 'zod';
import type { Schedule } from '../schedule/Schedule';
import { alertsSchema, type Alerts } from './alertsSchema';
import { entityRefsSchema, readersSchema } from './audienceSchema';
import type { Check } from './Check';
import { checksSchema } from './checksSchema';
import { durationSchema } from './durationSchema';
import { linkSchema } from './linkSchema';
import { objectiveSchema } from './objectiveSchema';
import { scheduleInputSchema } from './scheduleInputSchema';
import {
  DASHBOARD_STATES,
  DEADLINES,
  type DashboardState,
  type Deadline,
} from './states';
import { tablesSchema, type WatchedTable } from './tablesSchema';
import { tierSchema, type Tier } from './tier';
import { flag, listOf, mapping, namedList, oneOf, text } from './typed';

const MAX_DATASETS = 50;

/** The source that needs no config, of dashboards that report to us. */
export const PUSH = 'push';

export interface Dataset {
  name: string;
  sql: string;
  /** The columns that the dashboard reads. */
  keys: string[];
  /** Monitors accept a run in which it has no rows. */
  mayBeEmpty?: boolean;
}

const MONITOR_MODES = ['on', 'off', 'scan'] as const;

export type MonitorMode = (typeof MONITOR_MODES)[number];

/** Where one stretch of a dashboard's history came from. */
export interface Stretch {
  from?: string;
  to?: string;
  origin: string;
  note?: string;
}

/** A valid `spec.refresh`, with defaults filled in and in canonical spelling. */
export interface Definition {
  /** The discovered entity whose place it takes. */
  claims?: string;
  source: string;
  schedule: Schedule;
  grace?: string;
  /** Absent means `schedule`. */
  deadline?: Deadline;
  datasets: Dataset[];
  /** Pushed or watched: what to follow there. The source's type validates it. */
  target?: Record<string, unknown>;
  /** Watched: we start the runs of its schedule. */
  trigger: boolean;
  checks: Check[];
  tables?: WatchedTable[];
  /** Absent means `on`. */
  monitors?: MonitorMode;
  alerts: Alerts;
  /** Absent means 2. */
  tier?: Tier;
  /** A link to what to do when it is in trouble. */
  runbook?: string;
  /** The share of each month's counted time for which it is meant to be Up to date. */
  objective?: number;
  state: DashboardState;
  timeout?: string;
  readers: string[];
  operators: string[];
  /** What the dashboard filters out by default. */
  window?: string;
  provenance: Stretch[];
}

/** What a definition's defaults come from. */
export interface DefinitionContext {
  /** The entity's namespace. */
  namespace: string;
  timezone: string;
}

const datasetSchema = mapping({
  name: text.regex(
    /^(\p{L}[\p{L}\p{N}_-]{0,62})?$/u,
    'Expected a letter and then letters, digits, _ or -, 63 at most.',
  ),
  sql: text,
  keys: listOf(text).default([]),
  mayBeEmpty: flag.optional(),
});

// Some YAML parsers read `on` and `off` as booleans.
export const monitorsSchema = z.union([
  oneOf('setting', MONITOR_MODES),
  z.boolean().transform((on): MonitorMode => (on ? 'on' : 'off')),
]);

// A year by itself reaches us as a number.
const dateText = z.union([z.number().transform(String), text]);

const stretchSchema = mapping({
  from: dateText.optional(),
  to: dateText.optional(),
  origin: text,
  note: text.optional(),
});

/** The schema of each key of `spec.refresh`. */
export function definitionKeys({ namespace, timezone }: DefinitionContext): {
  [Key in keyof Definition]-?: z.ZodType<Definition[Key]>;
} {
  return {
    claims: text.optional(),
    source: text,
    schedule: scheduleInputSchema(timezone).default('manual'),
    grace: durationSchema('1s').optional(),
    deadline: oneOf('deadline', DEADLINES).optional(),
    datasets: namedList('dataset', MAX_DATASETS, datasetSchema).default([]),
    target: z.record(z.string(), z.unknown()).optional(),
    trigger: flag.default(false),
    checks: checksSchema({ namespace, timezone }).default([]),
    tables: tablesSchema.optional(),
    monitors: monitorsSchema.optional(),
    alerts: alertsSchema(namespace).default({}),
    tier: tierSchema.optional(),
    runbook: linkSchema.optional(),
    objective: objectiveSchema.optional(),
    state: oneOf('state', DASHBOARD_STATES).default('active'),
    timeout: durationSchema('1s').optional(),
    readers: readersSchema(namespace).default([]),
    operators: entityRefsSchema(namespace).default([]),
    window: text.optional(),
    provenance: listOf(stretchSchema).default([]),
  };
}
