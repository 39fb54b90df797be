import { mkdir, mkdtemp, readdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { noop } from 'lodash';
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
  private inUse = 0;
  private readonly emptied: string[] = [];

  private constructor(readonly root: string) {}

  /**
   * Gives `work` an empty folder, and deletes it afterwards. Making and deleting one is a good
   * part of a small run, so while others are in use, an empty folder passes to the next job.
   * For that, `isSettled` must tell from the result that nothing is still writing there.
   */
  async use<T>(
    work: (directory: string) => Promise<T>,
    isSettled?: (result: T) => boolean,
  ): Promise<T> {
    const reused = this.emptied.pop();
    const directory = reused ?? join(this.root, `job-${++this.jobs}`);
    let isEmpty = false;
    this.inUse++;
    try {
      if (!reused) {
        await ensure(directory);
      }
      const result = await work(directory);
      if (isSettled?.(result)) {
        isEmpty = (await readdir(directory).catch(noop))?.length === 0;
      }
      return result;
    } finally {
      if (isEmpty) {
        this.emptied.push(directory);
      }
      const idle = --this.inUse === 0 ? this.emptied.splice(0) : [];
      await Promise.all((isEmpty ? idle : [directory, ...idle]).map(remove));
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
