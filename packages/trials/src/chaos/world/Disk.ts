import { appendFile, mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exec } from './processes';

function works(program: string, args: string[]): Promise<boolean> {
  return exec(program, args).then(
    () => true,
    () => false,
  );
}

/** A small disk that can be filled. */
export class Disk implements AsyncDisposable {
  static async create(megabytes = 64): Promise<Disk> {
    const size = megabytes * 2 ** 20;
    const root = await mkdtemp(join(tmpdir(), 'data-refresh-disk-'));
    const mount = ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', root];
    if (await works('mount', mount)) {
      return new Disk(root, size, 'tmpfs');
    }
    return new Disk(
      root,
      size,
      (await works('prlimit', [])) ? 'prlimit' : undefined,
    );
  }

  private constructor(
    readonly root: string,
    private readonly size: number,
    /** How it can be made to refuse writes, if at all. Only root may mount a tmpfs. */
    readonly means: 'tmpfs' | 'prlimit' | undefined,
  ) {}

  async folder(name: string): Promise<string> {
    await mkdir(join(this.root, name));
    return join(this.root, name);
  }

  /** Everything in those folders. */
  async files(): Promise<string[]> {
    const paths = await readdir(this.root, { recursive: true });
    return paths.filter(path => path.includes('/'));
  }

  /** Leaves no room for some time. With no tmpfs, only `writers` are refused. */
  async fill(
    time: Promise<void>,
    writers: () => Promise<number[]> = async () => [],
  ): Promise<void> {
    const over = Promise.allSettled([time]);
    const ballast = join(this.root, 'ballast');
    const bytes = Buffer.alloc(this.size);
    const limit = async (most: string): Promise<void> => {
      for (const pid of await writers()) {
        await works('prlimit', [`--pid=${pid}`, `--fsize=${most}:`]);
      }
    };
    // Again and again, as jobs that fail make room, and new children start.
    do {
      await (this.means === 'tmpfs'
        ? appendFile(ballast, bytes).catch(error => {
            if (error.code !== 'ENOSPC') {
              throw error;
            }
          })
        : limit('0'));
    } while (!(await Promise.race([over, sleep(200)])));
    await (this.means === 'tmpfs' ? rm(ballast) : limit('unlimited'));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.means === 'tmpfs') {
      await exec('umount', ['--lazy', this.root]);
    }
    await rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
