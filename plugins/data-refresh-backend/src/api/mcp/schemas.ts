import {
  DASHBOARD_STATES,
  ITEM_TYPES,
  RUN_STATUSES,
  VERDICTS,
} from 'backstage-plugin-data-refresh-common/internal';
import { z } from 'zod/v3';

// The registry takes zod 3 alone, so the HTTP API's schemas cannot be reused.
// It drops the keys that these leave out, which keeps replies short for a model.

export const dashboardInput = z.object({
  dashboard: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .describe(
      'Its name, its title, or its entity ref such as resource:default/revenue',
    ),
});

export const instant = z.string().nullable().describe('ISO 8601, in UTC');

const failure = z
  .object({
    class: z.string(),
    reason: z.string(),
    detail: z.string().optional(),
  })
  .nullable();

export const runOutput = z.object({
  id: z.string(),
  number: z.number(),
  status: z.enum(RUN_STATUSES),
  trigger: z.string(),
  startedAt: instant,
  finishedAt: instant,
  rows: z.number().nullable(),
  rowDelta: z.number().nullable(),
  failure,
});

export const upstreamOutput = z.object({
  entityRef: z.string(),
  title: z.string(),
  verdict: z.enum(VERDICTS),
  lastSuccessAt: instant,
});

export const dashboardOutput = z.object({
  entityRef: z.string(),
  title: z.string(),
  type: z.enum(ITEM_TYPES),
  project: z.string().nullable(),
  owner: z.string().nullable(),
  tier: z.number().describe('1 matters most, and 3 least'),
  runbook: z.string().nullable(),
  source: z.string().nullable(),
  verdict: z.enum(VERDICTS),
  state: z.enum(DASHBOARD_STATES),
  needsAttention: z.boolean(),
  reason: z.string().describe('Why it has that verdict'),
  lastSuccessAt: instant,
  nextRunAt: instant,
  nextRunIsRetry: z.boolean(),
  consecutiveFailures: z.number(),
  failure: failure.describe('The latest failure, until a run succeeds'),
  affects: z
    .number()
    .describe('How many dashboards downstream its trouble reaches'),
  affected: z
    .array(z.object({ entityRef: z.string(), title: z.string() }))
    .describe('The five of those that matter most'),
});
