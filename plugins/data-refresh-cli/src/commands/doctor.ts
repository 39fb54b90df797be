import type { Finding } from 'backstage-plugin-data-refresh-common';
import type { Command } from 'commander';
import { counted, spaced } from '../output/words';
import type { Session } from '../Session';

/** Sources are tried in turn, and a silent one takes its time. */
const TIMEOUT_MS = 5 * 60_000;
const MARGIN = 'not examined  '.length;

function describe({ area, subject, state, message, advice }: Finding): string {
  const line = `${spaced(state).padEnd(MARGIN)}${area} ${subject}: ${message}`;
  return advice ? `${line}\n${' '.repeat(MARGIN)}${advice}` : line;
}

export function addDoctor(program: Command, session: Session): void {
  program
    .command('doctor')
    .description('examine the installation; exits 1 on a fault')
    .action(async () => {
      const report = await session.connect(TIMEOUT_MS).getDoctorReport();
      const count = (state: Finding['state']): number =>
        report.findings.filter(finding => finding.state === state).length;
      const tally = `${counted(count('fault'), 'fault')}, ${counted(count('warning'), 'warning')}, ${count('not_examined')} not examined, ${count('ok')} ok.`;
      session.print(
        report,
        [...report.findings.map(describe), '', tally].join('\n'),
      );
      session.failIf(count('fault') > 0);
    });
}
