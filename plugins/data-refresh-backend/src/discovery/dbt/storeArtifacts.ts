import { ConflictError } from '@backstage/errors';
import type { ArtifactReceipt } from 'backstage-plugin-data-refresh-common';
import type { Listing } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { chunk, map, omit, sortBy, uniqBy } from 'lodash';
import type { Context } from '../../platform/Context';
import { BATCH_SIZE } from '../../platform/database/inBatches';
import { inTransaction } from '../../platform/database/transaction';
import { hashOf } from '../../platform/hashOf';
import { CLOCK_TOLERANCE } from '../../verdict/status/futureTimes';
import type { Project } from '../Project';
import { lockProject } from '../records';
import { saveListing } from '../saveListing';
import { freshnessOf, type Build, type NodeResult } from './Build';
import { moveResultsBack } from './moveResultsBack';
import { subjectsOf, type Outline } from './Outline';
import { whyOtherManifest, whyOtherTables, whyOtherTarget } from './production';
import {
  dbtProjectsTable,
  getDbtProject,
  keyOfSubject,
  resultsTable,
  waitingTable,
  type DbtProjectRecord,
} from './records';

const MAX_WAITING = 200;
const MAX_OTHER_BUILDS = 200;

export type Fate = Pick<ArtifactReceipt, 'outcome' | 'note'>;

/** A project's record, locked, which is stored again after any change. */
interface Locked {
  tx: Knex.Transaction;
  now: number;
  project: Project;
  record: DbtProjectRecord;
}

function change(
  { db, clock }: Context,
  project: Project,
  work: (locked: Locked) => Promise<Fate>,
): Promise<Fate> {
  return inTransaction(db, async tx => {
    await lockProject(tx, project);
    const before = await getDbtProject(tx, project.name);
    // `schemas` may have been set since, to say that this was not production.
    const outline =
      before.outline && !whyOtherManifest(project, before.outline, null)
        ? before.outline
        : null;
    const record = { ...before, outline };
    const fate = await work({ tx, now: clock(), project, record });

    const unchanged = record.outline === before.outline ? ['outline'] : [];
    await dbtProjectsTable.upsert(
      tx,
      [omit(record, 'deliveredRevision', ...unchanged)],
      'project',
    );
    return fate;
  });
}

/** An edit of `target` or `schemas` gives a command another chance. */
function keyOfCommand(
  { target, schemas }: Project,
  invocation: string,
): string {
  return hashOf([invocation, target, schemas]);
}

/** A command writes several files, and one may be all that shows whose it was. */
function ignoreCommand(
  { project, record }: Locked,
  invocation: string,
  note: string,
): Fate {
  const key = keyOfCommand(project, invocation);
  const others = new Map(record.otherBuilds).set(key, note);
  record.otherBuilds = [...others].slice(-MAX_OTHER_BUILDS);
  return { outcome: 'ignored', note };
}

function whyIgnored(
  { project, record }: Locked,
  invocation: string,
): string | undefined {
  return new Map(record.otherBuilds).get(keyOfCommand(project, invocation));
}

/** A time that was stored while the clock was ahead holds nothing back. */
function isBefore(time: number, stored: number, now: number): boolean {
  return time < stored && stored <= now + CLOCK_TOLERANCE;
}

async function storeResults(
  { tx, now, project: { name: project } }: Locked,
  results: NodeResult[],
): Promise<void> {
  const keyOf = ({
    outcome,
    subject,
  }: Pick<NodeResult, 'outcome' | 'subject'>): string =>
    `${outcome} ${keyOfSubject(subject)}`;
  await moveResultsBack(tx, project, results, now);
  const rows = await resultsTable.find(
    tx,
    { project },
    'subject',
    'outcome',
    'at',
  );
  const stored = new Map(rows.map(row => [keyOf(row), row.at]));
  await resultsTable.upsert(
    tx,
    uniqBy(results, keyOf)
      // A repeat changes nothing, or a task could claim the results that an earlier one left behind.
      .filter(each => each.at > (stored.get(keyOf(each)) ?? 0))
      .map(result => {
        const { subject, outcome, at } = result;
        return { project, subject: keyOfSubject(subject), outcome, at, result };
      }),
    'project',
    'subject',
    'outcome',
  );
}

async function keepWaiting(
  { tx, project: { name: project }, record }: Locked,
  build: Build,
): Promise<void> {
  const waiting = await waitingTable.find(tx, { project }, 'hash', 'at');
  if (waiting.length >= MAX_WAITING) {
    if (!record.outline) {
      throw new ConflictError(
        `${MAX_WAITING} files of results are waiting for a manifest. Post manifest.json.`,
      );
    }
    const [{ hash }] = sortBy(waiting, 'at');
    await waitingTable.where(tx, { project, hash }).delete();
  }
  const row = { project, hash: hashOf(build), at: build.at, build };
  await waitingTable.upsert(tx, [row], 'project', 'hash');
}

/** Stores results if they are production's. `kept` means that a manifest may yet show that. */
async function admit(locked: Locked, build: Build): Promise<Fate> {
  const { project, record } = locked;
  const { invocation, target } = build;
  const other =
    whyOtherTarget(project, build, record.target) ??
    whyIgnored(locked, invocation);
  if (other) {
    return ignoreCommand(locked, invocation, other);
  }
  if (build.results.length === 0) {
    return { outcome: 'ignored', note: build.note ?? 'It has no results.' };
  }
  const doubt = record.outline
    ? whyOtherTables(build, record.outline)
    : 'It counts once manifest.json has been posted.';
  if (doubt) {
    return { outcome: 'kept', note: doubt };
  }
  // Files of source freshness never name a target.
  if (
    target ||
    build.results.some(({ subject }) => !subject.startsWith(freshnessOf('')))
  ) {
    record.target = { name: target ?? record.target?.name };
  }
  await storeResults(locked, build.results);
  record.revision++;
  const listed = subjectsOf(record.outline!);
  const unlisted = build.results.filter(({ subject }) => !listed.has(subject));
  const awaited = `The last manifest lacks ${unlisted.length} of its nodes, which count once a manifest has them.`;
  return {
    outcome: 'recorded',
    note: unlisted.length > 0 ? awaited : build.note,
  };
}

export function storeBuild(
  context: Context,
  project: Project,
  build: Build,
): Promise<Fate> {
  return change(context, project, async locked => {
    const fate = await admit(locked, build);
    if (fate.outcome === 'kept') {
      await keepWaiting(locked, build);
    }
    return fate;
  });
}

/** Tries each waiting file again. A file that is older than the manifest is not kept for another try. */
async function admitWaiting(locked: Locked, { at }: Outline): Promise<void> {
  const {
    tx,
    project: { name: project },
  } = locked;
  const waiting = await waitingTable.find(tx, { project }, 'hash', 'at');
  for (const { hash } of sortBy(waiting, 'at')) {
    const [{ build }] = await waitingTable.find(tx, { project, hash });
    const { outcome } = await admit(locked, build);
    if (outcome !== 'kept' || build.at < at) {
      await waitingTable.where(tx, { project, hash }).delete();
    }
  }
}

/** Deletes the results of what a later manifest does not have. */
async function pruneResults(
  { tx, project: { name: project } }: Locked,
  outline: Outline,
): Promise<void> {
  const listed = new Set([...subjectsOf(outline)].map(keyOfSubject));
  const older = (): Knex.QueryBuilder =>
    resultsTable.where(tx, { project }).where('at', '<', outline.at);
  const stored = map(await resultsTable.read(older(), 'subject'), 'subject');
  for (const gone of chunk(
    stored.filter(each => !listed.has(each)),
    BATCH_SIZE,
  )) {
    await older().whereIn('subject', gone).delete();
  }
}

/** Every command writes a manifest, and most differ from the last only in their times. */
function shapeOf(outline: Outline | null): string {
  return JSON.stringify(outline?.nodes.map(({ parsedAt, ...node }) => node));
}

export function storeManifest(
  context: Context,
  project: Project,
  manifest: { invocation: string; outline: Outline; listing: Listing },
): Promise<Fate> {
  const { invocation, outline, listing } = manifest;
  return change(context, project, async locked => {
    const { tx, now, record } = locked;
    const other =
      whyOtherManifest(project, outline, record.outline) ??
      whyIgnored(locked, invocation);
    if (other) {
      return ignoreCommand(locked, invocation, other);
    }
    if (isBefore(outline.at, record.outline?.at ?? 0, now)) {
      return { outcome: 'outdated', note: 'A newer manifest has been posted.' };
    }
    if (outline.nodes.length === 0) {
      return {
        outcome: 'ignored',
        note: 'It has no model, seed, snapshot or source.',
      };
    }
    record.revision += Number(shapeOf(outline) !== shapeOf(record.outline));
    record.outline = outline;
    await saveListing({ ...context, db: tx }, project, listing);
    await admitWaiting(locked, outline);
    await pruneResults(locked, outline);
    return { outcome: 'recorded' };
  });
}
