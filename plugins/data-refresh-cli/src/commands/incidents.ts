import {
  TIERS,
  type QueuedIncident,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Command } from 'commander';
import { table } from '../output/table';
import { shortRef, time } from '../output/words';
import { collect } from '../portal/collect';
import type { Session } from '../Session';
import { list, listOf, positive } from './arguments';

const INCIDENT = 'an id, as "incidents list" prints it';

interface ListFlags {
  closed?: boolean;
  owner?: string[];
  assignee?: string[];
  tier?: string[];
  unacknowledged?: boolean;
  search?: string;
  limit?: number;
}

function stateOf({
  closedAt,
  recovered,
  acknowledgedAt,
}: QueuedIncident): string {
  if (closedAt) {
    return recovered ? 'recovered' : 'closed';
  }
  return acknowledgedAt ? 'acknowledged' : 'not acknowledged';
}

function tableOf(incidents: QueuedIncident[]): string {
  return table([
    ['ID', 'TIER', 'DASHBOARD', 'OPENED', 'STATE', 'ASSIGNEE', 'CAUSE'],
    ...incidents.map(incident => [
      incident.id,
      incident.tier,
      shortRef(incident.entityRef),
      time(incident.openedAt),
      stateOf(incident),
      incident.assignee,
      incident.causes[0],
    ]),
  ]);
}

export function addIncidents(program: Command, session: Session): void {
  const incidents = program
    .command('incidents')
    .description('list incidents, and answer them');

  incidents
    .command('list', { isDefault: true })
    .description('list the open incidents, the most important first')
    .option('--closed', 'list the closed ones, the latest first')
    .option('--owner <groups>', "only those of these owners' dashboards", list)
    .option(
      '--assignee <users>',
      'only those of these users, or of "nobody"',
      list,
    )
    .option(
      '--tier <tiers>',
      TIERS.join(', '),
      listOf('tier', TIERS.map(String)),
    )
    .option('--unacknowledged', 'only those that nobody has acknowledged')
    .option('--search <text>', "part of a dashboard's title or name")
    .option(
      '--limit <n>',
      'how many; by default all open ones, or 50 closed ones',
      positive,
    )
    .action(
      async ({
        closed,
        tier,
        unacknowledged,
        limit,
        owner,
        assignee,
        search,
      }: ListFlags) => {
        const client = session.connect();
        const items = await collect(
          page =>
            client.queryIncidents({
              state: closed ? 'closed' : 'open',
              owner,
              assignee,
              search,
              tier: tier && TIERS.filter(each => tier.includes(String(each))),
              acknowledged: unacknowledged ? false : undefined,
              ...page,
            }),
          limit ?? (closed ? 50 : Infinity),
        );
        session.print(
          items,
          items.length ? tableOf(items) : 'Nothing matches.',
        );
      },
    );

  incidents
    .command('show')
    .description('show what happened, who was told, and the notes')
    .argument('<incident>', INCIDENT)
    .action(async (id: string) => {
      const incident = await session.connect().getIncident(id);
      const timeline = table([
        ['TIME', 'BY', 'WHAT'],
        ...incident.timeline.map(({ at, actor, type, forReaders, text }) => [
          time(at),
          actor,
          type === 'note'
            ? `Note${forReaders ? ' for readers' : ''}: ${text}`
            : text,
        ]),
      ]);
      session.print(incident, `${tableOf([incident])}\n\n${timeline}`);
    });

  incidents
    .command('ack')
    .description('acknowledge one incident')
    .argument('<incident>', INCIDENT)
    .action(async (id: string) => {
      const incident = await session.connect().acknowledgeIncident(id);
      session.print(
        incident,
        `Acknowledged incident ${id} of ${incident.title}.`,
      );
    });

  incidents
    .command('assign')
    .description('give an incident to a user, who is told')
    .argument('<incident>', INCIDENT)
    .argument('<user>', 'a name, an entity ref, or "nobody"')
    .action(async (id: string, assignee: string) => {
      const incident = await session.connect().assignIncident(id, { assignee });
      session.print(
        incident,
        `Assigned incident ${id} of ${incident.title} to ${incident.assignee ?? 'nobody'}.`,
      );
    });

  incidents
    .command('note')
    .description('add a note to an incident')
    .argument('<incident>', INCIDENT)
    .argument('<text>', 'plain text')
    .option(
      '--for-readers',
      'show it on the public page for readers of the dashboard, and of those that it affects',
    )
    .action(
      async (
        id: string,
        text: string,
        { forReaders }: { forReaders?: boolean },
      ) => {
        const note = await session.connect().addNote(id, { text, forReaders });
        session.print(
          note,
          `Added a note${note.forReaders ? ' for readers' : ''} to incident ${id}.`,
        );
      },
    );
}
