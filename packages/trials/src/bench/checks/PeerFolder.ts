import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

// eslint-disable-next-line no-restricted-syntax -- the trials run only from source
export const INTEROP = join(__dirname, '../../../../../scripts/interop');

type Env = Record<string, string>;

/** Gives the variables to run each peer under, or else what the machine lacks. */
export async function installPeers(): Promise<
  Record<'soda' | 'dbt', Env> | { needs: string }
> {
  const child = fork(join(INTEROP, 'installPeers.js'), { execArgv: [] });
  const [message] = await Promise.race([
    once(child, 'message'),
    once(child, 'close').then(() =>
      Promise.reject(new Error('The peers could not be installed')),
    ),
  ]);
  return message;
}

/** A temporary folder with a peer's files, in which its commands run. */
export class PeerFolder implements AsyncDisposable {
  static async create(env: Env): Promise<PeerFolder> {
    const path = await mkdtemp(join(tmpdir(), 'data-refresh-trial-'));
    return new PeerFolder(path, env);
  }

  private constructor(
    private readonly path: string,
    private readonly env: Env,
  ) {}

  /** Anything but text is written as JSON, which is also YAML. */
  async write(name: string, content: string | object): Promise<void> {
    const file = join(this.path, name);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(
      file,
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }

  /** Reads a JSON file and deletes it, so that it cannot pass for a later command's. */
  async take<T>(name: string): Promise<T> {
    const file = join(this.path, name);
    const text = await readFile(file, 'utf8');
    await rm(file);
    return JSON.parse(text);
  }

  /** Fails unless the command ends with the expected code. */
  async run(command: string, args: string[], code: number = 0): Promise<void> {
    const env = {
      ...process.env,
      ...this.env,
      SODA_CORE_TELEMETRY_ENABLED: 'false',
      DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
      // The packages are installed uncompiled, so without this each start would compile them.
      PYTHONDONTWRITEBYTECODE: '',
    };
    await promisify(execFile)(command, args, { cwd: this.path, env }).catch(
      error => {
        if (error.code !== code) {
          throw error;
        }
      },
    );
  }

  [Symbol.asyncDispose](): Promise<void> {
    return rm(this.path, { recursive: true, force: true });
  }
}
