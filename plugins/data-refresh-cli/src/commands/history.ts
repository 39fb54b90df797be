import {
  hasUnknownEnd,
  formatDuration,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Command } from 'commander';
import { table } from '../output/table';
import { describeCost, spaced, time } from '../output/words';
import { collect } from '../portal/collect';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD, positive } from './arguments';

function lengthOf(run: Run): string | null {
  const { startedAt, finishedAt } = run;
  if (!startedAt || !finishedAt || hasUnknownEnd(run)) {
    return null;
  }
  const millis = Date.parse(finishedAt) - Date.parse(startedAt);
  return formatDuration(millis < 1000 ? millis : millis - (millis % 1000));
}

export function addHistory(program: Command, session: Session): void {
  program
    .command('history')
    .description("list a dashboard's runs, newest first")
    .argument('<dashboard>', DASHBOARD)
    .option('--limit <n>', 'how many', positive, 20)
    .action(async (typed: string, { limit }: { limit: number }) => {
      const client = session.connect();
      const runs = await onDashboard(client, typed, ref =>
        collect(page => client.listDashboardRuns(ref, page), limit),
      );
      const hasCost = runs.some(describeCost);
      const rows = runs.map(run => [
        run.number,
        run.status,
        spaced(run.trigger),
        time(run.startedAt),
        lengthOf(run),
        run.rows,
        ...(hasCost ? [describeCost(run) || null] : []),
        run.failure?.reason ?? '',
      ]);
      const header = [
        'RUN',
        'STATUS',
        'TRIGGER',
        'STARTED',
        'TOOK',
        'ROWS',
        ...(hasCost ? ['COST'] : []),
        'FAILURE',
      ];
      session.print(
        runs,
        rows.length ? table([header, ...rows]) : 'No runs yet.',
      );
    });
}
