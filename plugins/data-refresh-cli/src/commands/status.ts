import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import type { Command } from 'commander';
import { CliError } from '../CliError';
import { table } from '../output/table';
import {
  counted,
  describeRun,
  describeSchedule,
  shortRef,
  spaced,
  time,
} from '../output/words';
import { collect } from '../portal/collect';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD } from './arguments';

/** Such as `failing (archived)`, since a verdict of trouble hides the state. */
function describeVerdict({ verdict, state }: Dashboard): string {
  return state === 'active' || state === verdict
    ? spaced(verdict)
    : `${spaced(verdict)} (${state})`;
}

function describeOne(dashboard: Dashboard): string {
  const { schedule, mute, problems } = dashboard;
  const run = dashboard.activeRun ?? dashboard.lastRun;
  return table([
    ['Dashboard', `${dashboard.title} (${dashboard.entityRef})`],
    ['Verdict', describeVerdict(dashboard)],
    ['Reason', dashboard.reason],
    ...problems.map(({ path, message }) => ['Problem', `${path}: ${message}`]),
    ...dashboard.catalogWarnings.map(warning => ['Warning', warning]),
    ['Owner', dashboard.owner],
    ['Schedule', schedule && describeSchedule(schedule)],
    ['Latest run', run && describeRun(run)],
    ['Last success', time(dashboard.lastSuccessAt)],
    [
      dashboard.kind === 'queried' ? 'Next run' : 'Next expected',
      time(dashboard.nextRunAt),
    ],
    ...(mute ? [['Muted', `until ${time(mute.until)}: ${mute.reason}`]] : []),
  ]);
}

function describeAll(dashboards: Dashboard[]): string {
  const rows = dashboards.map(each => [
    shortRef(each.entityRef),
    describeVerdict(each),
    time(each.lastSuccessAt),
    each.needsAttention ? each.reason : '',
  ]);
  const troubled = dashboards.filter(each => each.needsAttention).length;
  return [
    table([['DASHBOARD', 'VERDICT', 'LAST SUCCESS', 'PROBLEM'], ...rows]),
    `Needing attention: ${troubled} of ${counted(dashboards.length, 'dashboard')}.`,
  ].join('\n\n');
}

export function addStatus(program: Command, session: Session): void {
  program
    .command('status')
    .description('show verdicts; exits 1 if one needs attention')
    .argument('[dashboard]', `${DASHBOARD}; by default, all`)
    .action(async (typed?: string) => {
      const client = session.connect();
      if (typed !== undefined) {
        const dashboard = await onDashboard(client, typed, ref =>
          client.getDashboard(ref),
        );
        session.print(dashboard, describeOne(dashboard));
        session.failIf(dashboard.needsAttention);
        return;
      }
      const all = await collect(page =>
        client.listDashboards({ ...page, sort: 'problems' }),
      );
      // A gate must not open because its token is blind.
      if (all.length === 0) {
        throw new CliError(
          "This token can see no dashboard. Declare one in the catalog, or check the token's accessRestrictions.",
        );
      }
      session.print(all, describeAll(all));
      session.failIf(all.some(each => each.needsAttention));
    });
}
