import type { MaintenanceWindow } from 'backstage-plugin-data-refresh-common/internal';
import type { Command } from 'commander';
import { table } from '../output/table';
import { shortRef, time } from '../output/words';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD, list, moment } from './arguments';

interface PlanOptions {
  from?: string;
  until: string;
  reason: string;
  source?: string[];
  owner?: string[];
}

function rowOf(planned: MaintenanceWindow): (string | number | null)[] {
  const { entities, sources, owners } = planned;
  return [
    planned.id,
    time(planned.from),
    time(planned.until),
    [...entities.map(shortRef), ...sources, ...owners].join(', '),
    planned.dashboards,
    planned.reason,
  ];
}

function tableOf(windows: MaintenanceWindow[]): string {
  const header = ['ID', 'FROM', 'UNTIL', 'COVERS', 'DASHBOARDS', 'REASON'];
  return table([header, ...windows.map(rowOf)]);
}

export function addMaintenance(program: Command, session: Session): void {
  const maintenance = program
    .command('maintenance')
    .description('plan, list and end maintenance windows');

  maintenance
    .command('plan')
    .description('plan a window in which alerts wait')
    .argument('[dashboard...]', DASHBOARD)
    .option('--source <names>', 'cover all that reads these sources', list)
    .option('--owner <refs>', 'cover all that these teams own', list)
    .option(
      '--from <time>',
      'such as 2h or 2027-01-04T22:00Z; by default now',
      moment('after'),
    )
    .requiredOption(
      '--until <time>',
      'such as 4h, counted from now, or 2027-01-04T23:30Z',
      moment('after'),
    )
    .requiredOption('--reason <text>', 'shown on each dashboard')
    .action(async (typed: string[], options: PlanOptions) => {
      const client = session.connect();
      const entities = [];
      for (const each of typed) {
        const found = await onDashboard(client, each, ref =>
          client.getDashboard(ref),
        );
        entities.push(found.entityRef);
      }
      const { from, until, reason, source, owner } = options;
      const planned = await client.planMaintenance({
        from,
        until,
        reason,
        entities,
        sources: source,
        owners: owner,
      });
      session.print(planned, tableOf([planned]));
    });

  maintenance
    .command('list')
    .description('list the windows that are in force or still to come')
    .action(async () => {
      const { items } = await session.connect().listMaintenance();
      session.print(
        items,
        items.length > 0 ? tableOf(items) : 'No maintenance is planned.',
      );
    });

  maintenance
    .command('end')
    .description('end a window now, or call it off')
    .argument('<id>', 'from "maintenance list"')
    .action(async (id: string) => {
      const ended = await session.connect().endMaintenance(id);
      session.print(ended, `Ended the maintenance: ${ended.reason}`);
    });
}
