import type { Command } from 'commander';
import { time } from '../output/words';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD, moment } from './arguments';

export function addAlerts(program: Command, session: Session): void {
  program
    .command('ack')
    .description("acknowledge a dashboard's open incidents")
    .argument('<dashboard>', DASHBOARD)
    .action(async (typed: string) => {
      const client = session.connect();
      const dashboard = await onDashboard(client, typed, ref =>
        client.acknowledge(ref),
      );
      session.print(dashboard, `Acknowledged ${dashboard.title}.`);
    });

  program
    .command('mute')
    .description("silence a dashboard's alerts for a while")
    .argument('<dashboard>', DASHBOARD)
    .requiredOption(
      '--until <time>',
      'such as 4h or 2027-01-04, within 90 days',
      moment('after'),
    )
    .requiredOption('--reason <text>', 'shown to whoever opens the dashboard')
    .action(
      async (
        typed: string,
        { until, reason }: { until: string; reason: string },
      ) => {
        const client = session.connect();
        const dashboard = await onDashboard(client, typed, ref =>
          client.mute(ref, { until, reason }),
        );
        session.print(
          dashboard,
          `Muted ${dashboard.title} until ${time(until)}.`,
        );
      },
    );

  program
    .command('unmute')
    .description('end a mute early')
    .argument('<dashboard>', DASHBOARD)
    .action(async (typed: string) => {
      const client = session.connect();
      const dashboard = await onDashboard(client, typed, ref =>
        client.unmute(ref),
      );
      session.print(dashboard, `Unmuted ${dashboard.title}.`);
    });
}
