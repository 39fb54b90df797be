import type { Knex } from 'knex';
import { map, max, min } from 'lodash';
import { CLOCK_TOLERANCE } from '../../verdict/status/futureTimes';
import type { NodeResult } from './Build';
import { resultsTable } from './records';

function moved({ at, run, ...rest }: NodeResult, lead: number): NodeResult {
  return {
    ...rest,
    at: at - lead,
    run: run && {
      ...run,
      startedAt: run.startedAt - lead,
      finishedAt: run.finishedAt - lead,
    },
  };
}

/**
 * Results that were stored while the clock was ahead would outrank all that
 * follow. This moves them to just before the `arriving` ones, in their order.
 */
export async function moveResultsBack(
  tx: Knex.Transaction,
  project: string,
  arriving: NodeResult[],
  now: number,
): Promise<void> {
  const ahead = await resultsTable.read(
    resultsTable.where(tx, { project }).where('at', '>', now + CLOCK_TOLERANCE),
  );
  if (ahead.length === 0) {
    return;
  }
  const start = min(arriving.map(({ run, at }) => run?.startedAt ?? at))!;
  // A file that comes late says nothing of when the others were written.
  const isLate = await resultsTable
    .where(tx, { project })
    .whereBetween('at', [max(map(arriving, 'at'))! + 1, now + CLOCK_TOLERANCE])
    .first('at');
  const lead = max(map(ahead, 'at'))! - (isLate ? now : start) + 1;
  await resultsTable.upsert(
    tx,
    ahead.map(row => ({
      ...row,
      at: row.at - lead,
      result: moved(row.result, lead),
    })),
    'project',
    'subject',
    'outcome',
  );
}
