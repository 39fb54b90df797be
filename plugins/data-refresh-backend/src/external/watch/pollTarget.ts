import {
  parseWithProblems,
  scheduleInputSchema,
} from 'backstage-plugin-data-refresh-common';
import type {
  RunReport,
  ToolSchedule,
} from 'backstage-plugin-data-refresh-node';
import { maxBy, sortBy, unionBy } from 'lodash';
import { HOUR } from '../../platform/time';
import { findOutsideRuns } from '../../refresh/runs/outsideRuns';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Status, Watch } from '../../verdict/status/Status';
import { applyReports, changeOutside } from '../reports/applyReports';
import { isFinal, isReportedEnded } from '../reports/mergeReport';
import { pauseAfterAnswer, pauseAfterSilence } from './pollPace';
import { keepFault, ToolFault, type ToolConnection } from './ToolConnection';

const FIRST_LIST = 100;
const LATER_LIST = 20;
/** How many of the newest runs are read in full, if they ended between two polls. */
const DETAILED = 2;
const SCHEDULE_EVERY = 2 * HOUR;

interface Answer {
  runs: RunReport[];
  schedule?: ToolSchedule;
}

async function ask(
  { db, clock }: SourceContext,
  connection: ToolConnection,
  target: unknown,
  statuses: Status[],
): Promise<Answer> {
  const first = statuses.some(({ watch }) => watch!.answeredAt === null);
  const listed = await connection.call(session =>
    session.listRuns(target, first ? FIRST_LIST : LATER_LIST),
  );

  const known = [];
  for (const status of statuses) {
    known.push(...(await findOutsideRuns(db, status, {}, 2 * LATER_LIST)));
  }
  const settled = new Set(
    known.filter(isReportedEnded).map(run => run.outsideId),
  );
  const newestFirst = sortBy(
    listed,
    run => -(run.startedAt ?? run.queuedAt ?? Infinity),
  );
  const ended = newestFirst
    .slice(0, DETAILED)
    .filter(run => isFinal(run.status) && !settled.has(run.id));
  const wanted = new Set([
    ...ended.map(run => run.id),
    ...listed.filter(run => !isFinal(run.status)).map(run => run.id),
    // A run that the portal started may not be listed yet.
    ...known.filter(run => run.finishedAt === null).map(run => run.outsideId!),
  ]);

  const detailed: RunReport[] = [];
  for (const id of [...wanted].slice(0, LATER_LIST)) {
    const run = await connection.call(session => session.getRun(target, id));
    detailed.push(
      ...(run ? [{ ...listed.find(each => each.id === id), ...run }] : []),
    );
  }

  // A tool switches a schedule off after failures, so each is a reason to look.
  const followers = statuses.flatMap(({ watch }) =>
    watch!.followsTool ? watch! : [],
  );
  const due = followers.some(
    watch =>
      watch.toolSwitchedOff ||
      ended.some(run => run.status === 'failed') ||
      clock() - (watch.scheduleReadAt ?? -Infinity) >= SCHEDULE_EVERY,
  );
  return {
    runs: unionBy(detailed, listed, 'id'),
    schedule: due
      ? await connection.call(session => session.getSchedule(target))
      : undefined,
  };
}

function scheduleFacts(
  { settings }: SourceContext,
  schedule: ToolSchedule | undefined,
  now: number,
): Partial<Watch> {
  if (!schedule) {
    return {};
  }
  const { value = 'manual' } = parseWithProblems(
    scheduleInputSchema(settings.timezone),
    schedule.schedule,
    [],
  );
  return {
    toolSchedule: value,
    toolSwitchedOff: schedule.switchedOff,
    scheduleReadAt: now,
  };
}

async function store(
  context: SourceContext,
  asked: Status,
  answer: Answer | ToolFault,
): Promise<void> {
  const id = asked.dashboardId;
  await changeOutside(context, id, async (locked, dashboard) => {
    const { now } = locked;
    const { watch, version, runCount } = locked.get(id);
    if (!watch || version !== asked.version) {
      return;
    }
    if (answer instanceof ToolFault) {
      const since = watch.silence?.since ?? now;
      const silence = {
        since,
        at: now,
        reason: answer.message.replace(/\.?$/, '.'),
        shared: answer.shared,
      };
      locked.record(id, {
        type: 'watched',
        facts: { silence, askAt: now + pauseAfterSilence(since, now) },
      });
      return;
    }

    locked.record(id, {
      type: 'watched',
      facts: scheduleFacts(context, answer.schedule, now),
    });
    // What has been pruned here is not imported again, but the latest run always counts.
    const latest = maxBy(
      answer.runs,
      run => run.startedAt ?? run.queuedAt ?? 0,
    );
    const wanted = answer.runs.filter(
      run =>
        runCount === 0 ||
        run === latest ||
        (run.finishedAt ?? now) > now - context.settings.keep.runs,
    );
    await applyReports(
      locked,
      dashboard,
      wanted.map(run => ({ run })),
    );

    // Someone may have asked again while the tool was answering.
    const askedAgain = watch.requests !== asked.watch!.requests;
    const next = askedAgain ? now : now + pauseAfterAnswer(locked.get(id), now);
    locked.record(id, {
      type: 'watched',
      facts: { answeredAt: now, silence: null, dueAt: next, askAt: next },
    });
  });
}

/** Asks a tool once about a target, for all the dashboards that follow it. */
export async function pollTarget(
  context: SourceContext,
  connection: ToolConnection,
  target: unknown,
  statuses: Status[],
): Promise<void> {
  const answer = await ask(context, connection, target, statuses).catch(
    keepFault,
  );
  for (const status of statuses) {
    await store(context, status, answer);
  }
}
