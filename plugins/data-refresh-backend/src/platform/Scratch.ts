import { mkdir, mkdtemp, readdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MINUTE } from './time';

const PREFIX = 'data-refresh-scratch-';
const ABANDONED_AFTER = 30 * MINUTE;

/** With its parents: systems clear out their temporary folder under long-lived processes. */
async function ensure(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** One replica's private folder for temporary files. */
export class Scratch {
  static async create(parent: string): Promise<Scratch> {
    await mkdir(parent, { recursive: true });
    return new Scratch(await mkdtemp(join(parent, PREFIX)));
  }

  private jobs = 0;

  private constructor(readonly root: string) {}

  /** Gives `work` an empty folder, and deletes it afterwards. */
  async use<T>(work: (directory: string) => Promise<T>): Promise<T> {
    const directory = join(this.root, `job-${++this.jobs}`);
    await ensure(directory);
    try {
      return await work(directory);
    } finally {
      await remove(directory);
    }
  }

  /** Marks this folder as in use, and deletes those that killed replicas left. */
  async tidy(): Promise<void> {
    await ensure(this.root);
    const now = new Date();
    await utimes(this.root, now, now);

    const parent = dirname(this.root);
    const folders = (await readdir(parent))
      .filter(name => name.startsWith(PREFIX))
      .map(name => join(parent, name));
    // Another replica may get there first, and another user's is not ours to delete.
    await Promise.allSettled(
      folders.map(async folder => {
        if (+now - (await stat(folder)).mtimeMs > ABANDONED_AFTER) {
          await remove(folder);
        }
      }),
    );
  }

  close(): Promise<void> {
    return remove(this.root);
  }
}
