import { statfs } from 'node:fs/promises';
import type { Finding } from 'backstage-plugin-data-refresh-common';
import bytes from 'bytes';
import type { Context } from '../../platform/Context';
import { isPostgres } from '../../platform/database/clauses';
import { isDatabaseFull, requireWritable } from '../../platform/database/space';
import type { JobTools } from '../../refresh/runner/Work';
import { describeBlobs } from '../../refresh/snapshots/blobs';
import { causeOf } from '../../refresh/snapshots/ObjectStorage';
import { fault, notExamined, ok, warning, type Examined } from './Examined';

async function examineDisk(
  { settings }: Context,
  path: string,
): Promise<Examined> {
  const { bavail, bsize } = await statfs(path);
  const free = bavail * bsize;
  const needed = settings.maxParallel * settings.maxSnapshotSize;
  return free < needed
    ? warning(
        `Its disk has ${bytes(free)} free, and the runs at one time may need ${bytes(needed)}.`,
        'Free some space, or lower dataRefresh.maxSnapshotSize or maxParallel.',
      )
    : ok(`Its disk has ${bytes(free)} free.`);
}

async function examineDatabase(context: Context): Promise<Examined> {
  const { db } = context;

  const held = `Snapshots take ${bytes((await describeBlobs(db, 'database')).bytes)}.`;
  if (isPostgres(db)) {
    return notExamined(
      `${held} The free space on the database server cannot be seen from here.`,
      "Watch that server's disk. dataRefresh.keep limits what is stored.",
    );
  }
  const [{ file }]: { file: string }[] = await db.raw('pragma database_list');
  if (!file) {
    return warning(
      `${held} The database is in memory, so a restart loses all history.`,
      'Set backend.database to PostgreSQL, or to SQLite in a directory.',
    );
  }
  const disk = await examineDisk(context, file);
  return { ...disk, message: `${held} ${disk.message}` };
}

/** Undefined if object storage is not in use. */
async function examineObjects(
  { db }: Context,
  { scratch, snapshots: { objects } }: JobTools,
): Promise<Examined | undefined> {
  const held = await describeBlobs(db, 'objects');
  if (!objects) {
    return held.newestKey
      ? fault(
          `It is turned off, so the ${bytes(held.bytes)} of snapshots in it cannot be read.`,
          'Set dataRefresh.storage as it was, and as any gateway has it. Otherwise this clears when those snapshots expire.',
        )
      : undefined;
  }
  try {
    await scratch.use(directory => objects.test(directory));
    return held.newestKey && !(await objects.has(held.newestKey))
      ? fault(
          `The newest snapshot is missing from ${objects.location}.`,
          'Give every replica and gateway the same dataRefresh.storage, and check that no rule of the bucket deletes files.',
        )
      : ok(
          `Snapshots take ${bytes(held.bytes)} in ${objects.location}. A test file was written, read and deleted.`,
        );
  } catch (error) {
    return fault(
      `${objects.location} cannot be used: ${causeOf(error)}`,
      'Check dataRefresh.storage, and that its credentials may write, read and delete there.',
    );
  }
}

export async function examineStorage(
  context: Context,
  tools: JobTools,
): Promise<Finding[]> {
  const objects = await examineObjects(context, tools);
  const temporary = await tools.scratch
    .use(directory => examineDisk(context, directory))
    .catch(error =>
      fault(
        `It cannot be used: ${error}`,
        'Make it writable for the backend, and free some space.',
      ),
    );
  return [
    {
      area: 'storage',
      subject: 'database',
      ...(await requireWritable(context.db).then(
        () => examineDatabase(context),
        error =>
          fault(
            `It ${isDatabaseFull(error) ? 'is full' : 'cannot be written'}, so no run starts and no alert is sent.`,
            'Free some space on its disk, and check that it is not read-only.',
          ),
      )),
    },
    ...(objects
      ? [{ area: 'storage' as const, subject: 'object storage', ...objects }]
      : []),
    {
      area: 'storage',
      subject: "this replica's temporary folder",
      ...temporary,
    },
  ];
}
