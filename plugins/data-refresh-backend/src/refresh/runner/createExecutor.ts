import { tmpdir } from 'node:os';
import type { Config } from '@backstage/config';
import type { Context } from '../../platform/Context';
import { ChildProcessEngine } from '../../query/engine/ChildProcessEngine';
import type { Engine } from '../../query/engine/Engine';
import { identityOf } from '../runs/runners';
import { Scratch } from '../../platform/Scratch';
import { SnapshotStore } from '../snapshots/SnapshotStore';
import { secretsOf } from '../../query/sources/Source';
import { Runner } from './Runner';
import type { JobTools } from './Work';

/** All that executes runs, which is all that a gateway has. */
export interface Executor extends JobTools {
  runner: Runner;
  close(): Promise<void>;
}

export async function createExecutor(
  context: Context,
  options: {
    config: Config;
    gateway?: string;
    /** By default, child processes of its own. */
    engine?: Engine;
  },
): Promise<Executor> {
  const { logger, settings, sources } = context;
  const scratch = await Scratch.create(
    options.config.getOptionalString('backend.workingDirectory') ?? tmpdir(),
  );
  const secrets = secretsOf(sources);
  const engine =
    options.engine ?? new ChildProcessEngine({ ...settings, logger, secrets });
  const tools = {
    engine,
    scratch,
    snapshots: new SnapshotStore(context, scratch),
  };
  const runner = new Runner(
    context,
    tools,
    identityOf(options.gateway ?? null),
  );
  return {
    ...tools,
    runner,
    async close() {
      await runner.stop();
      await engine.close();
      await scratch.close();
    },
  };
}
