import type { RunReport } from 'backstage-plugin-data-refresh-node';
import { groupBy, sortBy, uniq } from 'lodash';
import { findOutsideRuns } from '../../refresh/runs/outsideRuns';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Status } from '../../verdict/status/Status';
import { isFinal } from '../reports/mergeReport';
import type { ToolConnection } from './ToolConnection';

const FIRST_LIST = 100;
const LATER_LIST = 20;
/** How many of the runs that ended unseen are read in full: at least, and at most in an import. */
const FEWEST_READ = 2;
const MOST_IMPORTED = 5;

/** Whether a tool's list says nothing new of a run that is stored as ended. */
function isUnchanged(listed: RunReport, { reported }: RunRecord): boolean {
  const status = reported?.status.value;
  return (
    isFinal(listed.status) &&
    listed.finishedAt === reported?.finishedAt?.value &&
    // Reading a success in full can show that it did no work.
    (listed.status === status ||
      (listed.status === 'succeeded' && status === 'cancelled'))
  );
}

/** Whether a run ends every earlier failure, so that older runs cannot change the verdict. */
function isWhollyGood({ status, partial, streams = [] }: RunReport): boolean {
  return (
    status === 'succeeded' &&
    !partial &&
    streams.every(({ state }) => state === 'succeeded')
  );
}

/** A failure is recorded even if its tool does not say where the run's page is. */
async function findUrl(
  connection: ToolConnection,
  target: unknown,
  run: RunReport,
): Promise<string | undefined> {
  const hasFailed =
    run.status === 'failed' ||
    run.streams?.some(({ state }) => state === 'failed');
  return hasFailed
    ? connection
        .call(async session => session.getRunUrl?.(target, run.id))
        .catch(() => undefined)
    : undefined;
}

/**
 * What is new about a target's runs. A list shows no streams, and a success can
 * hide a failed one, so a run is read in full whenever it may matter.
 */
export async function askAboutRuns(
  { db, clock, settings }: SourceContext,
  connection: ToolConnection,
  target: unknown,
  statuses: Status[],
): Promise<RunReport[]> {
  const first = statuses.some(({ watch }) => watch!.answeredAt === null);
  const listed = sortBy(
    await connection.call(session =>
      session.listRuns(target, first ? FIRST_LIST : LATER_LIST),
    ),
    run => -(run.startedAt ?? run.queuedAt ?? Infinity),
  );

  const known: RunRecord[] = [];
  for (const status of statuses) {
    known.push(...(await findOutsideRuns(db, status, {}, 2 * LATER_LIST)));
  }
  const stored = groupBy(known, 'outsideId');
  const inFull = statuses.some(({ watch }) => watch!.askInFull);
  const latest = listed.find(run => isFinal(run.status));
  const isNews = (run: RunReport): boolean =>
    (run === latest && inFull) ||
    (stored[run.id] ?? []).filter(each => isUnchanged(run, each)).length <
      statuses.length;
  // What has been pruned here is not imported again, but the latest run always counts.
  const isKept = (run: RunReport): boolean =>
    first ||
    run === latest ||
    (run.finishedAt ?? Infinity) > clock() - settings.keep.runs;
  const news = new Map(
    listed.filter(run => isKept(run) && isNews(run)).map(run => [run.id, run]),
  );

  const readInFull = async (id: string): Promise<void> => {
    const run = await connection.call(session => session.getRun(target, id));
    const entry = news.get(id);
    if (run) {
      // The list's end is kept, since that is what the next list is compared with.
      const finishedAt =
        run.finishedAt && (entry?.finishedAt ?? run.finishedAt);
      news.set(id, {
        ...entry,
        ...run,
        finishedAt,
        url: run.url ?? (await findUrl(connection, target, run)),
      });
    }
  };
  const ended = [...news.values()].filter(run => isFinal(run.status));
  const open = uniq([
    ...listed.filter(run => !isFinal(run.status)).map(run => run.id),
    // A run that the portal started may not be listed yet.
    ...known.filter(run => run.finishedAt === null).map(run => run.outsideId!),
  ]).filter(id => !ended.some(run => run.id === id));
  for (const id of open.slice(0, LATER_LIST)) {
    await readInFull(id);
  }
  let isDecided = false;
  for (const [index, { id }] of ended
    .slice(0, first ? MOST_IMPORTED : LATER_LIST)
    .entries()) {
    if (!isDecided || index < FEWEST_READ || stored[id]) {
      await readInFull(id);
      isDecided ||= isWhollyGood(news.get(id)!);
    }
  }
  return [...news.values()];
}
