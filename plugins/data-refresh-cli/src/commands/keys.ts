import {
  KEY_PURPOSES,
  type KeyBody,
} from 'backstage-plugin-data-refresh-common/internal';
import { Option, type Command } from 'commander';
import { table } from '../output/table';
import { time } from '../output/words';
import { onDashboard } from '../portal/onDashboard';
import type { Session } from '../Session';
import { DASHBOARD } from './arguments';

export function addKeys(program: Command, session: Session): void {
  const keys = program.command('keys').description("manage a dashboard's keys");

  keys
    .command('create')
    .description('make a key, which is shown once')
    .argument('<dashboard>', DASHBOARD)
    .addOption(
      new Option('--purpose <purpose>', 'all that it can do')
        .choices(KEY_PURPOSES)
        .makeOptionMandatory(),
    )
    .action(async (typed: string, { purpose }: KeyBody) => {
      const client = session.connect();
      const made = await onDashboard(client, typed, ref =>
        client.createKey(ref, { purpose }),
      );
      session.print(
        made,
        table([
          ['Id', made.id],
          ['Key', made.key],
          ['URL', made.url],
        ]),
      );
      session.note('Store the key now: it is not shown again.');
    });

  keys
    .command('list')
    .description('list the keys in use')
    .argument('<dashboard>', DASHBOARD)
    .action(async (typed: string) => {
      const client = session.connect();
      const { items } = await onDashboard(client, typed, ref =>
        client.listKeys(ref),
      );
      const rows = items.map(key => [
        key.id,
        key.purpose,
        key.hint,
        time(key.createdAt),
        key.createdBy,
        time(key.lastUsedAt),
      ]);
      const header = ['ID', 'PURPOSE', 'ENDS IN', 'MADE', 'BY', 'LAST USED'];
      session.print(items, rows.length ? table([header, ...rows]) : 'No keys.');
    });

  keys
    .command('revoke')
    .description('stop a key from working')
    .argument('<dashboard>', DASHBOARD)
    .argument('<id>', 'from "keys list"')
    .action(async (typed: string, id: string) => {
      const client = session.connect();
      const key = await onDashboard(client, typed, ref =>
        client.revokeKey(ref, id),
      );
      session.print(
        key,
        `Revoked the ${key.purpose} key that ends in ${key.hint}.`,
      );
    });
}
