import { z } from 'zod';
import { failureSchema } from './failure';
import { count, instant } from './parts';
import { REFRESH_KINDS } from './run';

export const sourceSchema = z
  .object({
    name: z.string(),
    type: z.string(),
    kind: z
      .enum(REFRESH_KINDS)
      .nullable()
      .describe('Null while it has a mistake'),
    mistake: z
      .string()
      .nullable()
      .describe(
        'What is wrong with its config. Only admins are told more than that',
      ),
    region: z.string().nullable(),
    runner: z
      .string()
      .nullable()
      .describe('The gateway through which it is reached'),
    dashboards: count,
    failing: count.describe('Those that are failing and need attention'),
    lastOutcome: z
      .object({
        at: instant,
        entityRef: z.string(),
        title: z.string(),
        failure: failureSchema.nullable(),
      })
      .nullable()
      .describe('The latest run that succeeded or failed'),
  })
  .meta({ id: 'Source' });

/** @public */
export type SourceSummary = z.infer<typeof sourceSchema>;

export const connectionTestSchema = z
  .object({
    ok: z.boolean(),
    message: z.string(),
    failure: failureSchema.nullable(),
  })
  .meta({ id: 'ConnectionTest' });

/** @public */
export type ConnectionTest = z.infer<typeof connectionTestSchema>;

export const runnerSchema = z
  .object({
    name: z.string().describe('As runs name it'),
    gateway: z.string().nullable().describe('Null for a replica of the portal'),
    alive: z.boolean(),
    lastSeenAt: instant
      .nullable()
      .describe('Null for a gateway that has never started'),
    running: count,
    maxParallel: count.nullable(),
  })
  .meta({ id: 'Runner' });

/** @public */
export type RunnerSummary = z.infer<typeof runnerSchema>;
