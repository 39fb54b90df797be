import { Command, CommanderError } from 'commander';
import { addActivity } from './commands/activity';
import { addAlerts } from './commands/alerts';
import { addDiscover } from './commands/discover';
import { addDoctor } from './commands/doctor';
import { addHistory } from './commands/history';
import { addIncidents } from './commands/incidents';
import { addKeys } from './commands/keys';
import { addMaintenance } from './commands/maintenance';
import { addRefresh } from './commands/refresh';
import { addReport } from './commands/report';
import { addRun } from './commands/run';
import { addSchedule } from './commands/schedule';
import { addStatus } from './commands/status';
import { addValidate } from './commands/validate';
import { explain } from './portal/explain';
import { Session, type Host } from './Session';

const COMMANDS = [
  addStatus,
  addRefresh,
  addHistory,
  addActivity,
  addSchedule,
  addValidate,
  addIncidents,
  addAlerts,
  addMaintenance,
  addKeys,
  addDiscover,
  addRun,
  addReport,
  addDoctor,
];

const FAILED = 2;

const EPILOGUE = `
Environment:
  DATA_REFRESH_URL    the portal's backend, such as https://backstage.example.com
  DATA_REFRESH_TOKEN  a static token from its backend.auth.externalAccess

A dashboard is a name, or an entity ref such as resource:sales/revenue.
Exits 1 when the answer is bad news, and 2 when there is no answer.`;

function offerJson(command: Command): void {
  // The output of `run` is its job's.
  if (command.commands.length === 0 && command.name() !== 'run') {
    command.option('--json', 'print JSON, for scripts');
  }
  command.commands.forEach(offerJson);
}

/** Runs the command, and resolves to its exit status. */
export async function main(args: string[], host: Host): Promise<number> {
  const session = new Session(host);
  const program = new Command('data-refresh')
    .description(
      "Says whether a dashboard's numbers can be trusted now, and refreshes them.",
    )
    .option('--json', 'print JSON, for scripts')
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('Add --help for the usage.')
    .configureOutput({
      writeOut: text => host.stdout.write(text),
      writeErr: text => host.stderr.write(text),
    })
    .addHelpText('after', EPILOGUE)
    .hook('preAction', (_, command) => {
      session.json = Boolean(command.optsWithGlobals().json);
    });
  COMMANDS.forEach(add => add(program, session));
  offerJson(program);

  try {
    await program.parseAsync(args, { from: 'user' });
    return session.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) {
      return error.exitCode && FAILED;
    }
    session.note(`error: ${explain(error)}`);
    return FAILED;
  }
}
