import {
  ITEM_TYPES,
  parseWithProblems,
} from 'backstage-plugin-data-refresh-common/internal';
import {
  ToolError,
  type Listing,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { keepFault, ToolFault } from '../external/watch/ToolConnection';
import type { Watchers } from '../external/watch/Watchers';
import { inTransaction } from '../platform/database/transaction';
import { MINUTE } from '../platform/time';
import { BackgroundWork } from './BackgroundWork';
import { DBT, type DiscoveryContext, type Project } from './Project';
import { lockProject, projectsTable, type ProjectRecord } from './records';
import { saveListing } from './saveListing';

const RETRY_AFTER = MINUTE;

const texts = z.array(z.string()).optional();
const place = z.object({
  connection: z
    .object({ kind: z.string().optional(), host: z.string().optional() })
    .optional(),
});
const table = place.extend({ name: z.string() });

/** What entities and their links are made from. They are validated here, since one bad item would stop the entities of every project. */
const listingSchema = z.object({
  complete: z.boolean(),
  items: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      type: z.enum(ITEM_TYPES),
      title: z.string().optional(),
      description: z.string().optional(),
      tags: texts,
      owners: texts,
      reads: texts,
      table: table.optional(),
      readsTables: z.array(table).optional(),
      writesTables: z.array(table).optional(),
      queries: z.array(place.extend({ sql: z.string() })).optional(),
      links: z
        .array(z.object({ url: z.string(), title: z.string().optional() }))
        .optional(),
      refresh: z.object({
        kind: z.enum(['reported', 'watched', 'live', 'static']),
      }),
    }),
  ),
});

async function discover(session: ToolSession<unknown>): Promise<Listing> {
  if (!session.discover) {
    throw new ToolError('refused', 'Its module cannot list what it has.');
  }
  const listing = await session.discover();
  const [problem] =
    parseWithProblems(listingSchema, listing, []).problems ?? [];
  if (problem) {
    throw new ToolError(
      'malformed',
      `Its module gave a listing with a mistake at ${problem.path}.`,
    );
  }
  return listing;
}

/** Whether to ask a tool again, which is sooner after an error. */
export function isDue(
  every: number,
  now: number,
  record?: Pick<ProjectRecord, 'askedAt' | 'error'>,
): boolean {
  const wait = Math.min(every, record?.error ? RETRY_AFTER : Infinity);
  // Also if it was last asked by a clock that ran ahead.
  return Math.abs(now - (record?.askedAt ?? -Infinity)) >= wait;
}

/** Asks each project's tool for what it has, on the replica that holds the tool's lease. */
export class ToolListings {
  private readonly work: BackgroundWork;

  constructor(
    private readonly context: DiscoveryContext,
    private readonly watchers: Watchers,
  ) {
    this.work = new BackgroundWork(context.logger);
  }

  /** Starts on whatever is due, without waiting for any tool. */
  wake(): void {
    for (const project of this.context.projects.valid.values()) {
      if (project.type !== DBT) {
        this.work.start(`list project ${project.name}`, () =>
          this.listIfDue(project),
        );
      }
    }
  }

  idle(): Promise<void> {
    return this.work.idle();
  }

  private async listIfDue(project: Project): Promise<void> {
    const { db, clock } = this.context;
    const { name, source } = project;
    const [record] = await projectsTable.find(db, { name });
    if (
      !isDue(project.every, clock(), record) ||
      !(await this.watchers.holds(source!))
    ) {
      return;
    }
    const listing = await this.watchers
      .call(source!, discover)
      .catch(keepFault);

    const failed = listing instanceof ToolFault;
    await inTransaction(db, async tx => {
      await lockProject(tx, project);
      await projectsTable.update(
        tx,
        { name },
        { askedAt: clock(), error: failed ? listing.message : null },
      );
    });
    if (!failed) {
      await saveListing(this.context, project, listing);
    }
  }
}
