import type {
  Finding,
  RunnerSummary,
} from 'backstage-plugin-data-refresh-common';
import { countBy, difference, uniq } from 'lodash';
import type { Context } from '../../platform/Context';
import { toIso } from '../../platform/time';
import { findRuns } from '../../refresh/runs/findRuns';
import { ALIVE_WITHIN, getRunners } from '../../refresh/runs/runners';
import type { SourceContext } from '../../refresh/SourceContext';
import { readHeartbeat } from '../../sweep/heartbeat';
import { fault, ok, type Examined } from './Examined';

/** The replicas and gateways that have been heard from, and the gateways that have not. */
export async function listRunners({
  db,
  clock,
  sources,
}: SourceContext): Promise<RunnerSummary[]> {
  const runners = await getRunners(db);
  const running = countBy(
    await findRuns(db, { status: 'running' }, 'runner'),
    'runner',
  );
  const expected = uniq(
    [...sources.values()].flatMap(source => source.runner ?? []),
  );
  const absent = difference(
    expected,
    runners.map(runner => runner.gateway ?? ''),
  );

  return [
    ...runners.map(({ name, gateway, maxParallel, lastSeenAt }) => ({
      name,
      gateway,
      maxParallel,
      alive: clock() - lastSeenAt < ALIVE_WITHIN,
      lastSeenAt: toIso(lastSeenAt),
      running: running[name] ?? 0,
    })),
    ...absent.map(name => ({
      name,
      gateway: name,
      maxParallel: null,
      alive: false,
      lastSeenAt: null,
      running: 0,
    })),
  ];
}

export async function examineSweep(context: Context): Promise<Finding> {
  const { lastSweepAt, delayed } = await readHeartbeat(context);
  const message =
    lastSweepAt === null
      ? 'It has never run.'
      : `It last ran at ${toIso(lastSweepAt)}.`;
  return {
    area: 'sweep',
    subject: 'scheduler',
    ...(lastSweepAt === null || delayed
      ? fault(
          `${message} No scheduled run starts and no incident opens without it.`,
          "Look for errors in the backend's log, and restart it.",
        )
      : ok(message)),
  };
}

function judge(gateway: string | null, runners: RunnerSummary[]): Examined {
  const alive = runners.filter(runner => runner.alive);
  if (alive.length > 0) {
    const loads = alive.map(
      ({ name, running, maxParallel }) =>
        `${name} (${Math.min(running, maxParallel ?? running)} of ${maxParallel} busy)`,
    );
    return ok(`Running: ${loads.join(', ')}.`);
  }
  const lastSeenAt = runners
    .flatMap(runner => runner.lastSeenAt ?? [])
    .sort()
    .pop();
  return fault(
    lastSeenAt
      ? `Last heard from at ${lastSeenAt}.`
      : 'It has not been heard from.',
    gateway
      ? "Start the gateway, and check that it can reach the portal's database. If it was retired, this clears in a day."
      : "Look for errors in the backend's log, and restart it.",
  );
}

/** One finding for the portal and one for each gateway, as replicas come and go with every deploy. */
export function judgeRunners(runners: RunnerSummary[]): Finding[] {
  return uniq([null, ...runners.map(runner => runner.gateway)]).map(
    gateway => ({
      area: 'runner',
      subject: gateway ? `gateway ${gateway}` : 'portal',
      ...judge(
        gateway,
        runners.filter(runner => runner.gateway === gateway),
      ),
    }),
  );
}
