import type { BoardView } from '../../verdict/board/BoardView';
import { listNames } from '../../verdict/status/sentences';
import type { UnknownReads } from '../../verdict/status/Status';
import type { Reads } from '../../verdict/upstream/traceReads';
import { canSee, type Caller } from '../access/Caller';

type Doubt = NonNullable<Reads['doubt']>;

const OF_UPSTREAM: Record<Doubt['why'], string> = {
  unknown_reads: 'reads tables of which nothing is known',
  reads_nothing: 'names no table that it reads',
  no_deadline: 'has no schedule, so nothing says whether it is late',
  never_ran: 'has not had a good run yet',
};

export function describeUnknownReads({ tables, untold }: UnknownReads): string {
  const unwatched = `It reads ${listNames(tables)}, which nothing here watches.`;
  return [
    ...(tables.length > 0 ? [unwatched] : []),
    ...untold.slice(0, 1),
  ].join(' ');
}

/** Why a thing with no runs is not Up to date, naming only what the caller may see. */
export function describeDoubt(
  view: BoardView,
  caller: Caller,
  dashboardId: number,
  { id, why }: Doubt,
): string {
  const { dashboard, status } = view.getEvenIfMissing(id)!;
  if (id === dashboardId) {
    return status.unknownReads
      ? describeUnknownReads(status.unknownReads)
      : 'It names no table that it reads, so nothing says how recent its data is.';
  }
  if (!canSee(caller, dashboard.entityRef)) {
    return `Something that it reads ${OF_UPSTREAM[why]}.`;
  }
  const sentence = `Its upstream "${dashboard.title}" ${OF_UPSTREAM[why]}.`;
  return why === 'unknown_reads'
    ? `${sentence} ${describeUnknownReads(status.unknownReads!)}`
    : sentence;
}
