import {
  ACTIVITY_KINDS,
  ACTIVITY_STATUSES,
  type ActivityQuery,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Command } from 'commander';
import { table } from '../output/table';
import { shortRef, time } from '../output/words';
import { collect } from '../portal/collect';
import type { Session } from '../Session';
import { listOf, moment, positive } from './arguments';

export function addActivity(program: Command, session: Session): void {
  program
    .command('activity')
    .description('list what has happened, newest first')
    .option(
      '--status <statuses>',
      ACTIVITY_STATUSES.join(', '),
      listOf('status', ACTIVITY_STATUSES),
    )
    .option(
      '--kind <kinds>',
      ACTIVITY_KINDS.join(', '),
      listOf('kind', ACTIVITY_KINDS),
    )
    .option('--since <time>', 'such as 24h or 2027-01-04', moment('before'))
    .option('--until <time>', 'written like --since', moment('before'))
    .option('--limit <n>', 'how many', positive, 50)
    .action(async ({ status, kind, since, until, limit }: ActivityQuery) => {
      const client = session.connect();
      const items = await collect(
        page => client.listActivity({ status, kind, since, until, ...page }),
        limit,
      );
      const rows = items.map(item => [
        time(item.at),
        item.kind,
        item.status,
        item.entityRef && shortRef(item.entityRef),
        item.actor,
        item.text,
      ]);
      const header = ['TIME', 'KIND', 'STATUS', 'DASHBOARD', 'BY', 'WHAT'];
      session.print(
        items,
        rows.length ? table([header, ...rows]) : 'Nothing matches.',
      );
    });
}
