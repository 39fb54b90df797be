import {
  entityRefSchema,
  formatDuration,
  OWNER,
  type Reliability,
  type ReliabilityOutcome,
} from 'backstage-plugin-data-refresh-common/internal';
import { DateTime } from 'luxon';
import type { AlertContext } from '../../alerting/AlertContext';
import { post, type Draft } from '../../alerting/outbox/deliveries';
import { pageLink } from '../../alerting/pageLink';
import { expandRoutes } from '../../alerting/routing/expandRoutes';
import { parseConfig } from '../../platform/config/parse';
import type { Settings } from '../../platform/config/readSettings';
import { column, Table } from '../../platform/database/Table';
import { inTransaction } from '../../platform/database/transaction';
import { HOUR, MINUTE, monthOf, type Period } from '../../platform/time';
import type { Board } from '../../verdict/board/Board';
import { buildReport } from './buildReport';
import { monthAround } from './periods';

/** A month's report goes out this long after the month ends, which is in the morning. */
const DELAY = 8 * HOUR;
/** How many dashboards, and how many causes, a message names. */
const NAMED = 5;

const sentTable = new Table('monthly_reports', {
  team: column.text,
  month: column.text,
});

/** Rounded down, so that a month with any trouble never shows as 100%. */
const { format: percent } = new Intl.NumberFormat('en', {
  style: 'percent',
  maximumFractionDigits: 2,
  roundingMode: 'floor',
} as Intl.NumberFormatOptions);

function duration(millis: number): string {
  return formatDuration(Math.ceil(millis / MINUTE) * MINUTE);
}

function listLine(lead: string, parts: string[]): string[] {
  const more = parts.length > NAMED ? `, and ${parts.length - NAMED} more` : '';
  return parts.length > 0
    ? [`${lead}: ${parts.slice(0, NAMED).join(', ')}${more}.`]
    : [];
}

function describeOutcome(outcome: ReliabilityOutcome): string {
  const { trusted, incidents, timeToAcknowledge, timeToRecover } = outcome;
  const mean = (to: string, time: number | null): string[] =>
    time === null ? [] : [`Mean time to ${to}: ${duration(time)}.`];
  return [
    `Up to date for ${percent(trusted!)} of the counted time.`,
    `Incidents: ${incidents}.`,
    ...mean('acknowledge', timeToAcknowledge),
    ...mean('recover', timeToRecover),
  ].join(' ');
}

function draftOf(team: string, report: Reliability, settings: Settings): Draft {
  const { month, total, items, causes } = report;
  const name = DateTime.fromISO(month, { locale: 'en' }).toFormat('LLLL yyyy');
  return {
    type: 'notice',
    key: `reliability:${team}:${month}`,
    title: `Reliability of ${team} in ${name}: ${percent(total.trusted!)}`,
    lines: [
      describeOutcome(total),
      ...(total.previous.trusted === null
        ? []
        : [`The month before: ${describeOutcome(total.previous)}`]),
      ...listLine(
        'Missed their objective',
        items.flatMap(({ title, objective }) =>
          objective && objective.left < 0
            ? `${title} (by ${duration(-objective.left)})`
            : [],
        ),
      ),
      ...listLine(
        'Least reliable',
        items.flatMap(({ title, trusted }) =>
          trusted !== null && trusted < 1
            ? `${title} (${percent(trusted)})`
            : [],
        ),
      ),
      ...listLine(
        'Causes of the most lost time',
        causes
          .slice(0, NAMED)
          .map(
            ({ title, time }) =>
              `${title ?? 'upstreams that other teams own'} (${duration(time)})`,
          ),
      ),
    ],
    link: pageLink(settings, { tab: 'reliability', month, owner: team }),
  };
}

/** Sends each team in `dataRefresh.monthlyReports` the last month's report on what it owns, once. */
export class MonthlyReports {
  private readonly routes: Map<string, string[]>;

  constructor(
    private readonly context: AlertContext,
    private readonly board: Board,
  ) {
    this.routes = new Map(
      Object.entries(context.settings.monthlyReports).map(([key, routes]) => {
        const path = ['dataRefresh', 'monthlyReports', key];
        return [parseConfig(entityRefSchema('default'), key, path), routes];
      }),
    );
  }

  async sendDue(): Promise<void> {
    const { db, clock, settings } = this.context;
    const { timezone } = settings;
    const ended = monthAround(clock() - DELAY, timezone).from;
    const period = monthAround(ended - 1, timezone);
    const month = monthOf(period.from, timezone);
    const teams = [...this.routes.keys()];
    const sent = await sentTable.find(db, { team: teams, month });
    for (const team of teams) {
      if (!sent.some(each => each.team === team)) {
        await this.send(team, month, period);
      }
    }
  }

  private async send(
    team: string,
    month: string,
    period: Period,
  ): Promise<void> {
    const { db, clock, settings } = this.context;
    const view = await this.board.read();
    const dashboards = view
      .in('all')
      .filter(({ dashboard }) => dashboard.owner === team);
    const visible = new Set(dashboards.map(each => each.dashboard.entityRef));
    const report = await buildReport(this.context, {
      view,
      dashboards,
      visible,
      period,
    });
    const routes = expandRoutes(
      this.context,
      this.routes.get(team)!.map(route => (route === OWNER ? team : route)),
    );

    await inTransaction(db, async tx => {
      const claimed = await sentTable
        .where(tx)
        .insert({ team, month }, ['team'])
        .onConflict()
        .ignore();
      if (claimed.length > 0 && report.total.trusted !== null) {
        const draft = draftOf(team, report, settings);
        for (const route of routes) {
          await post(tx, { route }, draft, clock());
        }
      }
    });
  }
}
