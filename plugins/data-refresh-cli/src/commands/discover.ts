import type { Command } from 'commander';
import { stringify } from 'yaml';
import { counted, shortRef } from '../output/words';
import { collect } from '../portal/collect';
import type { Session } from '../Session';

/** Leaves room for a number within the catalog's 63 characters. */
const MAX_NAME = 56;

/** Makes an entity name of a title, and adds it to those that are taken. */
function claimName(title: string, taken: Set<string>): string {
  const base =
    title
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, MAX_NAME)
      .replace(/^-|-$/g, '') || 'dashboard';
  let name = base;
  for (let number = 2; taken.has(name); number++) {
    name = `${base}-${number}`;
  }
  taken.add(name);
  return name;
}

export function addDiscover(program: Command, session: Session): void {
  program
    .command('discover')
    .description("print an entity for each of a tool's targets that has none")
    .argument('<source>', 'a watched tool under dataRefresh.sources')
    .option('--owner <ref>', 'the owner to write in them', 'unknown')
    .action(async (source: string, { owner }: { owner: string }) => {
      const client = session.connect();
      const { items } = await client.listTargets(source);
      const dashboards = await collect(page =>
        client.listDashboards({ ...page, sort: 'name' }),
      );
      const taken = new Set(dashboards.map(each => shortRef(each.entityRef)));
      const entities = items
        .filter(({ declared }) => !declared)
        .map(({ title, target }) => ({
          apiVersion: 'backstage.io/v1alpha1',
          kind: 'Resource',
          metadata: { name: claimName(title, taken), title },
          spec: { type: 'dashboard', owner, refresh: { source, target } },
        }));
      session.print(
        entities,
        entities
          .map(entity => `---\n${stringify(entity)}`)
          .join('')
          .trimEnd(),
      );
      session.note(
        `Found ${counted(items.length, 'target')}, ${entities.length} with no dashboard.`,
      );
    });
}
