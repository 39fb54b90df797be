import type { Report } from '../../reports/Report';
import { parseEvent } from './parseEvent';
import { toChecks } from './toChecks';
import { toRun } from './toRun';

const NO_RUN = 'An event of type OTHER, or of none, does not change a run.';

/**
 * Reads an OpenLineage run event; a job or dataset event gives undefined.
 * Throws an `InputError` that names the field at fault.
 */
export function readLineageEvent(
  body: unknown,
): { namespace: string; job: string; report: Report } | undefined {
  const event = parseEvent(body);
  if (!event) {
    return undefined;
  }
  const run = toRun(event);
  return {
    namespace: event.job.namespace,
    job: event.job.name,
    report: {
      ...(run ? { run } : { note: NO_RUN }),
      checks: toChecks(event),
      at: event.time,
    },
  };
}
