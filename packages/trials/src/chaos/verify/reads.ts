import type { DatasetRows } from 'backstage-plugin-data-refresh-common';
import {
  attempt,
  isEqual,
  isError,
  keyBy,
  range,
  sortBy,
  uniqBy,
} from 'lodash';
import { refOf } from '../../rig/entities';
import type { Dashboard, Evidence, Read } from '../Evidence';
import { isWithin, timeOf, type Finding } from './Finding';

type Row = Record<string, number>;
type Reply = Omit<DatasetRows, 'rows'> & { rows: Row[] };

function parse({ main }: Read): Reply | undefined {
  const reply = attempt(JSON.parse, main);
  return isError(reply) ? undefined : reply;
}

function flawOf(
  read: Read,
  { runs, queries }: Pick<Evidence, 'runs' | 'queries'>,
): string | undefined {
  const reply = parse(read);
  if (!reply?.rows?.length) {
    return 'had no rows';
  }
  const [first] = reply.rows;
  const whole = range(first.total).map(index => ({
    ...first,
    position: index + 1,
  }));
  if (
    !isEqual(sortBy(reply.rows, 'position'), whole) ||
    reply.totalRows !== whole.length
  ) {
    return 'was partial or mixed';
  }

  const run = runs.find(({ id }) => id === reply.runId);
  if (
    run?.status !== 'succeeded' ||
    run.finishedAt !== Date.parse(reply.refreshedAt)
  ) {
    return 'was not what a good run published';
  }
  const witnessed = queries.some(
    ({ dashboard, edition, at }) =>
      edition === first.edition &&
      dashboard === read.dashboard &&
      isWithin(at, run.startedAt, run.finishedAt),
  );
  if (!witnessed || refOf(first.dashboard) !== read.dashboard) {
    return 'was not what the source gave its run';
  }

  // A replica that is starting up answers 404 as well, but with no body.
  if (read.twin?.status === 404 && read.twin.text) {
    return 'was of a run that lacks its other dataset';
  }
  const lines = read.twin?.text.trim().split(/\r?\n/).slice(1);
  const expected = whole.map(row => Object.values(row).join());
  return read.twin?.status === 200 && !isEqual(sortBy(lines), sortBy(expected))
    ? 'did not match the other dataset of its run'
    : undefined;
}

export function everyReadWasWhole(
  evidence: Pick<Evidence, 'reads' | 'runs' | 'queries'>,
): Finding {
  const { reads } = evidence;
  const snapshots = uniqBy(reads, read => parse(read)?.runId).length;
  return {
    violations: reads.flatMap(read => {
      const flaw = flawOf(read, evidence);
      return flaw
        ? `A read of ${read.dashboard} at ${timeOf(read.askedAt)} ${flaw}`
        : [];
    }),
    needs: {
      reads: reads.length,
      'of both datasets': reads.filter(read => read.twin?.status === 200)
        .length,
      'changes of snapshot': snapshots - uniqBy(reads, 'dashboard').length,
    },
  };
}

/** The manual's rule: `grace` past a slot, or else two slots and twice the period. */
function staleAt(
  { slots, period, grace }: Dashboard,
  refreshedAt: number,
): number {
  const [first = Infinity, second = Infinity] = slots.filter(
    slot => slot > refreshedAt,
  );
  return grace ? first + grace : Math.max(second, refreshedAt + 2 * period);
}

export function noOldDataWasUpToDate(
  evidence: Pick<Evidence, 'reads' | 'dashboards'>,
): Finding {
  const dashboards = keyBy(evidence.dashboards, 'ref');
  const ofOldData = evidence.reads.filter(read => {
    const reply = parse(read);
    return (
      reply &&
      read.askedAt >=
        staleAt(dashboards[read.dashboard], Date.parse(reply.refreshedAt))
    );
  });
  const isGreen = (read: Read): boolean => read.verdict === 'up_to_date';
  return {
    violations: ofOldData
      .filter(isGreen)
      .map(
        read => `${read.dashboard} was Up to date at ${timeOf(read.askedAt)}`,
      ),
    needs: {
      'reads of old data': ofOldData.length,
      'reads that were Up to date': evidence.reads.filter(isGreen).length,
    },
    notes: {
      'that were Stale': evidence.reads.filter(read => read.verdict === 'stale')
        .length,
    },
  };
}
