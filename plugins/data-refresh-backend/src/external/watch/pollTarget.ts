import type {
  RunReport,
  ToolSchedule,
} from 'backstage-plugin-data-refresh-node';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Status } from '../../verdict/status/Status';
import { updateFollowers } from '../../verdict/upstream/followers';
import { applyReports, changeOutside } from '../reports/applyReports';
import { askAboutRuns } from './askAboutRuns';
import { repeatLostStart } from './command';
import { pauseAfterAnswer, pauseAfterSilence } from './pollPace';
import { keepFault, ToolFault, type ToolConnection } from './ToolConnection';
import type { ToolOutage } from './ToolOutage';
import { isScheduleDue, scheduleFacts } from './toolSchedule';

interface Answer {
  runs: RunReport[];
  schedule?: ToolSchedule;
}

async function ask(
  context: SourceContext,
  connection: ToolConnection,
  target: unknown,
  statuses: Status[],
): Promise<Answer> {
  const runs = await askAboutRuns(context, connection, target, statuses);
  const { scheduleIntervalMs } = connection.source.type;
  const due = statuses.some(status =>
    isScheduleDue(status, runs, context.clock(), scheduleIntervalMs),
  );
  return {
    runs,
    schedule: due
      ? await connection.call(session => session.getSchedule(target))
      : undefined,
  };
}

async function store(
  context: SourceContext,
  asked: Status,
  answer: Answer | ToolFault,
  longestPause: number,
): Promise<void> {
  const id = asked.dashboardId;
  await changeOutside(context, id, async (locked, dashboard) => {
    const { now } = locked;
    const { watch, version } = locked.get(id);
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
      const pause = Math.min(pauseAfterSilence(since, now), longestPause);
      locked.record(id, {
        type: 'watched',
        facts: { silence, askAt: now + pause },
      });
      return;
    }

    if (answer.schedule) {
      const { timezone } = context.settings;
      const facts = scheduleFacts(watch, answer.schedule, timezone, now);
      locked.record(id, { type: 'watched', facts });
      await updateFollowers(locked, [id]);
    }
    await applyReports(
      locked,
      dashboard,
      answer.runs.map(run => ({ run })),
    );

    // Someone may have asked again while the tool was answering.
    const askedAgain = watch.requests !== asked.watch!.requests;
    const next = askedAgain ? now : now + pauseAfterAnswer(locked.get(id), now);
    locked.record(id, {
      type: 'watched',
      facts: {
        answeredAt: now,
        silence: null,
        dueAt: next,
        askAt: next,
        askInFull: askedAgain && watch.askInFull,
      },
    });
    if (watch.silence) {
      await repeatLostStart(locked, id);
    }
  });
}

/** Asks a tool once about a target, for all the dashboards that follow it. */
export async function pollTarget(
  context: SourceContext,
  connection: ToolConnection,
  outage: ToolOutage,
  target: unknown,
  statuses: Status[],
): Promise<void> {
  const answer = await ask(context, connection, target, statuses).catch(
    keepFault,
  );
  const isFault = answer instanceof ToolFault;
  const longestPause = isFault ? outage.pauseAfter(answer, target) : Infinity;
  for (const status of statuses) {
    await store(context, status, answer, longestPause);
  }
  if (!isFault) {
    await outage.answered(statuses);
  }
}
