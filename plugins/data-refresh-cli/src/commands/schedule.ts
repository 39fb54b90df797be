import type {
  DashboardDetail,
  DataRefreshClient,
} from 'backstage-plugin-data-refresh-common';
import { Option, type Command } from 'commander';
import { CliError } from '../CliError';
import { table } from '../output/table';
import { describeSchedule, shortRef, time } from '../output/words';
import { collect } from '../portal/collect';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD, list } from './arguments';
import { scheduleChanges, type ScheduleFlags } from './scheduleChanges';

const BY_CLOCK = ['daily', 'weekly', 'times'];

async function showAfter(
  session: Session,
  typed: string,
  act: (client: DataRefreshClient, ref: string) => Promise<DashboardDetail>,
): Promise<void> {
  const client = session.connect();
  const { entityRef, settings, nextRunAt, reason } = await onDashboard(
    client,
    typed,
    ref => act(client, ref),
  );
  if (!settings) {
    throw new CliError(`${reason} Find the line with "data-refresh validate".`);
  }
  const { schedule, state, alertsTo } = settings;
  const origin = ({ override }: { override: { by: string } | null }): string =>
    override ? `set by ${override.by}` : 'from the catalog';
  session.print(
    { entityRef, nextRunAt, schedule, state, alertsTo },
    table([
      ['Schedule', describeSchedule(schedule.value), origin(schedule)],
      ['State', state.value, origin(state)],
      ['Notify', alertsTo.value.join(', ') || 'nobody', origin(alertsTo)],
      ['Next run', time(nextRunAt), ''],
    ]),
  );
}

async function showAll(session: Session): Promise<void> {
  const client = session.connect();
  const dashboards = await collect(page =>
    client.listDashboards({ ...page, sort: 'nextRun' }),
  );
  session.print(
    dashboards.map(({ entityRef, schedule, state, nextRunAt }) => ({
      entityRef,
      schedule,
      state,
      nextRunAt,
    })),
    table([
      ['DASHBOARD', 'STATE', 'NEXT RUN', 'SCHEDULE'],
      ...dashboards.map(({ entityRef, schedule, state, nextRunAt }) => [
        shortRef(entityRef),
        state,
        time(nextRunAt),
        schedule && describeSchedule(schedule),
      ]),
    ]),
  );
}

export function addSchedule(program: Command, session: Session): void {
  const schedule = program
    .command('schedule')
    .description('show or change when dashboards refresh');

  schedule
    .command('show')
    .description('show the schedule that applies')
    .argument('[dashboard]', `${DASHBOARD}; by default, all`)
    .action((typed?: string) =>
      typed === undefined
        ? showAll(session)
        : showAfter(session, typed, (client, ref) => client.getDashboard(ref)),
    );

  schedule
    .command('set')
    .description("override the catalog's; what is not given stays")
    .argument('<dashboard>', DASHBOARD)
    .addOption(new Option('--on', 'resume it').conflicts('off'))
    .option('--off', 'pause it')
    .addOption(new Option('--daily', 'every day').conflicts('weekly'))
    .option('--weekly <days>', 'such as mon,thu or mon-fri', list)
    .option('--times <times>', 'such as 06:30,18:00', list)
    .addOption(
      new Option('--every <length>', 'such as 15m').conflicts([
        ...BY_CLOCK,
        'cron',
      ]),
    )
    .addOption(
      new Option('--cron <pattern>', "such as '0 6 1 * *'").conflicts(BY_CLOCK),
    )
    .option('--timezone <zone>', 'such as Europe/Lisbon')
    .option(
      '--notify <routes>',
      'who is alerted, such as owner,channel:ops',
      list,
    )
    .action((typed: string, flags: ScheduleFlags) =>
      showAfter(session, typed, async (client, ref) => {
        const current = (await client.getDashboard(ref)).schedule;
        return client.changeSettings(ref, scheduleChanges(flags, current));
      }),
    );

  schedule
    .command('revert')
    .description('go back to what the catalog says')
    .argument('<dashboard>', DASHBOARD)
    .action((typed: string) =>
      showAfter(session, typed, (client, ref) => client.revertSettings(ref)),
    );
}
