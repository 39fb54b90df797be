import {
  DEFAULT_TIER,
  ITEM_TYPES,
  type Dashboard,
  type DashboardsQuery,
} from 'backstage-plugin-data-refresh-common/internal';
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
import { DASHBOARD, list, listOf } from './arguments';

type Filters = Pick<DashboardsQuery, 'type' | 'project' | 'tag'>;

const TYPE_NAMES = { dashboard: 'Dashboard', table: 'Table', job: 'Job' };

/** Such as `failing (archived)`, since a verdict of trouble hides the state. */
function describeVerdict({ verdict, state }: Dashboard): string {
  return state === 'active' || state === verdict
    ? spaced(verdict)
    : `${spaced(verdict)} (${state})`;
}

function describeAffected({ affects, affected }: Dashboard): string {
  const others = affects - affected.length;
  return [
    ...affected.map(({ title }) => title),
    ...(others > 0 ? [`and ${others} more`] : []),
  ].join(', ');
}

function describeOne(dashboard: Dashboard): string {
  const { schedule, mute, problems, affects, tier, runbook } = dashboard;
  const run = dashboard.activeRun ?? dashboard.lastRun;
  return table([
    [TYPE_NAMES[dashboard.type], `${dashboard.title} (${dashboard.entityRef})`],
    ['Verdict', describeVerdict(dashboard)],
    ['Reason', dashboard.reason],
    ...problems.map(({ path, message }) => ['Problem', `${path}: ${message}`]),
    ...dashboard.catalogWarnings.map(warning => ['Warning', warning]),
    ...(affects > 0 ? [['Affects', describeAffected(dashboard)]] : []),
    ['Owner', dashboard.owner],
    ...(tier === DEFAULT_TIER ? [] : [['Tier', String(tier)]]),
    ...(runbook ? [['Runbook', runbook]] : []),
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
  const byType = ITEM_TYPES.map(type => ({
    type,
    count: dashboards.filter(each => each.type === type).length,
  })).filter(({ count }) => count > 0);
  const isMixed = byType.length > 1;
  const heading = isMixed ? ['NAME', 'TYPE'] : [byType[0].type.toUpperCase()];
  const rows = dashboards.map(each => [
    shortRef(each.entityRef),
    ...(isMixed ? [each.type] : []),
    describeVerdict(each),
    time(each.lastSuccessAt),
    each.needsAttention ? each.reason : '',
  ]);
  const troubled = dashboards.filter(each => each.needsAttention).length;
  return [
    table([[...heading, 'VERDICT', 'LAST SUCCESS', 'PROBLEM'], ...rows]),
    `Needing attention: ${troubled} of ${new Intl.ListFormat('en-GB').format(byType.map(({ type, count }) => counted(count, type)))}.`,
  ].join('\n\n');
}

export function addStatus(program: Command, session: Session): void {
  program
    .command('status')
    .description('show verdicts; exits 1 if one needs attention')
    .argument('[dashboard]', `${DASHBOARD}; by default, all`)
    .option('--type <types>', ITEM_TYPES.join(', '), listOf('type', ITEM_TYPES))
    .option('--project <names>', 'only what these projects discovered', list)
    .option('--tag <tags>', 'only what has any of these tags', list)
    .action(
      async (typed: string | undefined, { type, project, tag }: Filters) => {
        const isFiltered = Boolean(type ?? project ?? tag);
        if (typed !== undefined && isFiltered) {
          throw new CliError(
            'Give either a name, or --type, --project and --tag.',
          );
        }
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
          client.listDashboards({
            ...page,
            type,
            project,
            tag,
            sort: 'problems',
          }),
        );
        // A gate must not open because its token is blind, or its filter is misspelled.
        if (all.length === 0) {
          throw new CliError(
            isFiltered
              ? 'Nothing that this token can see matches these filters.'
              : "This token can see no dashboard. Declare one in the catalog, or check the token's accessRestrictions.",
          );
        }
        session.print(all, describeAll(all));
        session.failIf(all.some(each => each.needsAttention));
      },
    );
}
