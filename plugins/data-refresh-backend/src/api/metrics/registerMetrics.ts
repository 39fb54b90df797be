import type { MetricsService } from '@backstage/backend-plugin-api/alpha';
import type { Context } from '../../platform/Context';
import { SECOND } from '../../platform/time';
import { countRuns } from '../../refresh/runs/findRuns';
import { readHeartbeat } from '../../sweep/heartbeat';
import type { Board } from '../../verdict/board/Board';
import { tallyDashboards } from '../reads/tallyDashboards';

/** Gauges describe the whole portal, so every replica reports the same. */
export function registerMetrics(
  context: Context,
  board: Board,
  metrics: MetricsService,
): void {
  const { db, clock, changes } = context;

  const runs = metrics.createCounter('data_refresh.runs', {
    description: 'Runs that have ended, by outcome and source',
  });
  changes.on('runEnded', ({ status, source }) =>
    runs.add(1, { status, source }),
  );

  metrics
    .createObservableGauge('data_refresh.sweep.lag', {
      description: 'Time since the last sweep',
      unit: 's',
    })
    .addCallback(async result => {
      const { lastSweepAt } = await readHeartbeat(context);
      if (lastSweepAt !== null) {
        result.observe((clock() - lastSweepAt) / SECOND);
      }
    });

  metrics
    .createObservableGauge('data_refresh.queue.depth', {
      description: 'Runs that wait for a runner',
    })
    .addCallback(async result => {
      result.observe(
        await countRuns(db, { status: 'queued', kind: 'queried' }),
      );
    });

  metrics
    .createObservableGauge('data_refresh.dashboards', {
      description: 'Dashboards, by verdict',
    })
    .addCallback(async result => {
      const view = await board.read();
      const { counts } = tallyDashboards(view.in('all'));
      Object.entries(counts).forEach(([verdict, count]) =>
        result.observe(count, { verdict }),
      );
    });

  metrics
    .createObservableGauge('data_refresh.attention', {
      description: 'Dashboards that need attention, by verdict',
    })
    .addCallback(async result => {
      const view = await board.read();
      const { attention } = tallyDashboards(view.in('all'));
      Object.entries(attention.counts).forEach(([verdict, count]) =>
        result.observe(count, { verdict }),
      );
    });
}
