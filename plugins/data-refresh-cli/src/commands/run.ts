import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { ReportBody } from 'backstage-plugin-data-refresh-common';
import type { Command } from 'commander';
import { CliError } from '../CliError';
import { explain } from '../portal/explain';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD } from './arguments';
import { runJob } from './runJob';

const TIMEOUT_MS = 5000;
const RETRY_AFTER_MS = 1000;

async function wrap(
  session: Session,
  typed: string,
  command: string[],
): Promise<void> {
  const run = { id: randomUUID(), startedAt: new Date().toISOString() };
  const report = async (body: Omit<ReportBody, 'id'>): Promise<void> => {
    const client = session.connect(TIMEOUT_MS);
    await onDashboard(client, typed, ref =>
      client.report(ref, { ...run, ...body }),
    );
  };

  // The job does not wait for this, and the last report is whole without it.
  const announced = report({ status: 'running' }).catch(() => {});
  const { code, message, started } = await runJob(command, session.host.env);
  session.exitCode = code;
  if (!started) {
    session.note(`data-refresh: ${message}`);
  }

  const finishedAt = new Date().toISOString();
  const finish = (): Promise<void> =>
    report(
      code === 0
        ? { status: 'succeeded', finishedAt }
        : { status: 'failed', finishedAt, message },
    );
  await finish()
    .catch(() => setTimeout(RETRY_AFTER_MS).then(finish))
    .catch(error =>
      session.note(
        `data-refresh: this run was not reported. ${explain(error)}`,
      ),
    );
  await announced;
}

export function addRun(program: Command, session: Session): void {
  program
    .command('run')
    .summary('run a job, and report its start and end')
    .description(
      'Runs a job and reports it to a dashboard that has source: push. Output and exit status pass through, also when the portal is down.',
    )
    .usage('<dashboard> -- <command...>')
    .argument('<dashboard>', DASHBOARD)
    .argument('<command...>', 'a program and its arguments; no shell is used')
    .passThroughOptions()
    .action((typed: string, words: string[]) => {
      const command = words[0] === '--' ? words.slice(1) : words;
      if (!command[0]) {
        throw new CliError(
          'Name the job after --, as in: data-refresh run sales -- ./export.sh',
        );
      }
      return wrap(session, typed, command);
    });
}
