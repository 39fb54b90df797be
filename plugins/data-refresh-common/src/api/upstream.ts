import { z } from 'zod';
import { DASHBOARD_STATES } from '../definition/states';
import { count, instant } from './parts';
import { VERDICTS } from './verdict';

const upstreamSchema = z
  .object({
    entityRef: z.string(),
    title: z.string(),
    verdict: z.enum(VERDICTS),
    state: z.enum(DASHBOARD_STATES),
    trouble: z
      .enum(VERDICTS)
      .nullable()
      .describe(
        'What is wrong with its data, even if it is paused or archived',
      ),
    lastSuccessAt: instant.nullable(),
  })
  .meta({ id: 'Upstream', description: 'A dashboard that another depends on' });

/**
 * A dashboard that another depends on.
 *
 * @public
 */
export type Upstream = z.infer<typeof upstreamSchema>;

export const upstreamTroubleSchema = z
  .object({
    causes: z
      .array(upstreamSchema)
      .describe('Up to five that the caller can see'),
    otherCauses: count.describe('How many more the caller can see'),
    gone: z
      .array(z.string())
      .describe(
        'The refs of up to five causes that have left the catalog, and that the caller may know of',
      ),
    readWhileBroken: z
      .boolean()
      .describe('The served data was read during upstream trouble'),
  })
  .meta({ id: 'UpstreamTrouble' });

/** @public */
export type UpstreamTrouble = z.infer<typeof upstreamTroubleSchema>;

/** The usual causes of a number that looks wrong, the quickest to rule out first. */
export const DIAGNOSIS_CAUSES = [
  'window',
  'pending',
  'halted',
  'provenance',
] as const;

const findingSchema = z.object({
  text: z.string(),
  entityRef: z.string().optional().describe('The upstream that it is about'),
  check: z.string().optional().describe('The check that it is about'),
  runId: z.string().optional().describe('The run that it is about'),
});

export const diagnosisSchema = z
  .object({
    trouble: z
      .array(findingSchema)
      .describe('What is known to be wrong, here or upstream'),
    causes: z.array(
      z.object({
        id: z.enum(DIAGNOSIS_CAUSES),
        suspect: z.boolean().describe('Whether it may explain the number'),
        findings: z
          .array(findingSchema)
          .describe('Never empty: it also says when nothing was found'),
      }),
    ),
    chain: z
      .array(upstreamSchema.extend({ depth: count.describe('1 is direct') }))
      .describe('Every upstream that the caller can see, nearest first'),
  })
  .meta({ id: 'Diagnosis' });

/**
 * What may explain a number that looks wrong.
 *
 * @public
 */
export type Diagnosis = z.infer<typeof diagnosisSchema>;
