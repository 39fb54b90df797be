import type { Command } from 'commander';
import { counted } from '../output/words';
import type { Session } from '../Session';
import { validateFile, type Remark } from '../validate/validateFile';

function describe({ file, line, column, path, message }: Remark): string {
  return [`${file}:${line}:${column}`, path, message]
    .filter(Boolean)
    .join(': ');
}

export function addValidate(program: Command, session: Session): void {
  program
    .command('validate')
    .description('check catalog files offline; exits 1 on a mistake')
    .argument('<files...>', 'catalog files in YAML')
    .action((files: string[]) => {
      const results = files.map(validateFile);
      const dashboards = results.flatMap(result => result.dashboards);
      const problems = results.flatMap(result => result.problems);
      const unchecked = results.flatMap(result => result.unchecked);
      session.print(
        { dashboards, problems, unchecked },
        [
          ...[...problems, ...unchecked].map(describe),
          `Found ${counted(dashboards.length, 'dashboard')} and ${counted(problems.length, 'mistake')} in ${counted(files.length, 'file')}.`,
          'Sources, targets, channels and upstreams depend on the portal, and were not checked.',
        ].join('\n'),
      );
      session.failIf(problems.length > 0);
    });
}
