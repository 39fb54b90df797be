import { setTimeout } from 'node:timers/promises';
import { ResponseError } from '@backstage/errors';
import {
  isInFlight,
  type DataRefreshClient,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import { Option, type Command } from 'commander';
import { CliError } from '../CliError';
import { describeRun } from '../output/words';
import { explain } from '../portal/explain';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD, duration } from './arguments';

const POLL_MS = 1000;
/** Polls that may fail in a row, as they do while the portal restarts. */
const MAX_MISSES = 30;
const CLEAR_LINE = '\r\x1b[K';

async function startOrJoin(
  session: Session,
  client: DataRefreshClient,
  ref: string,
): Promise<Run> {
  try {
    return await client.startRun(ref);
  } catch (error) {
    const conflict = error instanceof ResponseError && error.statusCode === 409;
    const active = conflict && (await client.getDashboard(ref)).activeRun;
    if (!active) {
      throw error;
    }
    session.note(`Run ${active.number} was already in flight. Waiting for it.`);
    return active;
  }
}

async function follow(
  { host: { stderr } }: Session,
  client: DataRefreshClient,
  started: Run,
  timeoutMs = Infinity,
): Promise<Run> {
  const deadline = Date.now() + timeoutMs;
  let run = started;
  let shownStep = '';
  let misses = 0;
  try {
    while (isInFlight(run)) {
      // A log gets a line for each stage, and not for each count of rows.
      const step = `${run.status} ${run.stage}`;
      if (stderr.isTTY) {
        stderr.write(CLEAR_LINE + describeRun(run));
      } else if (step !== shownStep) {
        stderr.write(`${describeRun(run)}\n`);
      }
      shownStep = step;
      if (Date.now() >= deadline) {
        throw new CliError(
          `Gave up waiting. Run ${run.number} goes on, and "data-refresh history" will show how it ends.`,
        );
      }
      await setTimeout(POLL_MS);
      try {
        run = await client.getRun(run.id);
        misses = 0;
      } catch (error) {
        const refused =
          error instanceof ResponseError && error.statusCode < 500;
        if (refused || ++misses > MAX_MISSES) {
          throw new CliError(
            `Lost sight of run ${run.number}. ${explain(error)}`,
          );
        }
      }
    }
    return run;
  } finally {
    stderr.write(stderr.isTTY ? CLEAR_LINE : '');
  }
}

export function addRefresh(program: Command, session: Session): void {
  program
    .command('refresh')
    .description('start a run now')
    .argument('<dashboard>', DASHBOARD)
    .option('--wait', 'follow it to its end; exits 1 unless it succeeds')
    .addOption(
      new Option('--timeout <length>', 'wait no longer than this, such as 30m')
        .argParser(duration)
        .implies({ wait: true }),
    )
    .action(
      async (
        typed: string,
        { wait, timeout }: { wait?: true; timeout?: number },
      ) => {
        const client = session.connect();
        const started = await onDashboard(client, typed, ref =>
          wait ? startOrJoin(session, client, ref) : client.startRun(ref),
        );
        const run = wait
          ? await follow(session, client, started, timeout)
          : started;
        const lines = [
          `${describeRun(run)}.`,
          run.failure?.reason,
          run.failure?.detail,
          ...run.warnings,
        ];
        session.print(run, lines.filter(Boolean).join('\n'));
        session.failIf(!isInFlight(run) && run.status !== 'succeeded');
      },
    );
}
