import type { RunReport } from './RunReport';

/**
 * Translates a tool's status, given in `known` in lower case. Any other is
 * `running` while the run has no end, and `failed` once it has.
 *
 * @public
 */
export function toolOutcome(
  known: Record<string, RunReport['status']>,
  toolStatus: string | null | undefined,
  finishedAt: number | undefined,
): Pick<RunReport, 'status' | 'finishedAt' | 'message'> {
  const key = toolStatus?.toLowerCase() ?? '';
  if (Object.hasOwn(known, key)) {
    const status = known[key];
    // A run that is tried again can still carry the end of its last try.
    return status === 'queued' || status === 'running'
      ? { status }
      : { status, finishedAt };
  }
  if (finishedAt === undefined) {
    return { status: 'running' };
  }
  const message = toolStatus
    ? `It ended with the status "${toolStatus}", which is not known to mean success`
    : 'It ended with no status';
  return { status: 'failed', finishedAt, message };
}
