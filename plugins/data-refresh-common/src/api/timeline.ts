import { z } from 'zod';
import { count, instant } from './parts';
import { RUN_STATUSES } from './run';
import { VERDICTS } from './verdict';

const laneSchema = z
  .object({
    entityRef: z.string(),
    title: z.string(),
    verdict: z.enum(VERDICTS),
    upstreams: z
      .array(z.string())
      .describe('The refs of its direct upstreams in this timeline'),
    bars: z
      .array(
        z.object({
          status: z.enum(RUN_STATUSES),
          from: instant,
          to: instant,
          runs: count,
        }),
      )
      .describe(
        'Runs of one status that start in the same ten minutes share a bar',
      ),
    slots: z
      .array(instant)
      .describe('Coming runs, thinned to one in ten minutes'),
  })
  .meta({ id: 'Lane' });

/**
 * One dashboard's row in the {@link Timeline}.
 *
 * @public
 */
export type Lane = z.infer<typeof laneSchema>;

export const timelineSchema = z
  .object({
    from: instant,
    now: instant,
    to: instant,
    items: z.array(laneSchema).describe('Upstream above downstream'),
    totalItems: count,
    pageInfo: z.object({ nextCursor: z.string().optional() }),
  })
  .meta({ id: 'Timeline' });

/** @public */
export type Timeline = z.infer<typeof timelineSchema>;
