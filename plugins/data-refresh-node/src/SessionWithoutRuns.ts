import { z } from 'zod';
import type { Listing } from './Listing';
import { ToolError } from './ToolError';
import type { ToolSession } from './WatchedToolType';

const NO_RUNS =
  'This tool has no runs to follow. Add it under dataRefresh.projects instead.';

/**
 * The `targetSchema` of a tool whose session is a {@link SessionWithoutRuns}.
 *
 * @public
 */
export const noTargetSchema: z.ZodType<never> = z.never(NO_RUNS);

const refuse = (): Promise<never> =>
  Promise.reject(new ToolError('refused', NO_RUNS));

/**
 * The base of a session with a tool that refreshes nothing itself.
 *
 * @public
 */
export abstract class SessionWithoutRuns implements ToolSession<never> {
  readonly listRuns = refuse;
  readonly getRun = refuse;
  readonly trigger = refuse;
  readonly cancel = refuse;
  readonly getSchedule = refuse;

  async listTargets(): Promise<never[]> {
    return [];
  }

  abstract discover(): Promise<Listing<never>>;
}
