import { statfs } from 'node:fs/promises';
import type { Finding } from 'backstage-plugin-data-refresh-common';
import bytes from 'bytes';
import type { Context } from '../../platform/Context';
import { isPostgres } from '../../platform/database/clauses';
import { isDatabaseFull, requireWritable } from '../../platform/database/space';
import type { Scratch } from '../../platform/Scratch';
import { sumSnapshotBytes } from '../../refresh/snapshots/Snapshot';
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

  const held = `Snapshots take ${bytes(await sumSnapshotBytes(db))}.`;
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

export async function examineStorage(
  context: Context,
  scratch: Scratch,
): Promise<Finding[]> {
  const temporary = await scratch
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
    {
      area: 'storage',
      subject: "this replica's temporary folder",
      ...temporary,
    },
  ];
}
