import { tmpdir } from 'node:os';
import type { Config } from '@backstage/config';
import type { BlobStore } from 'backstage-plugin-data-refresh-node';
import { Scratch } from '../../platform/Scratch';
import { ChildProcessEngine } from '../../query/engine/ChildProcessEngine';
import type { Engine } from '../../query/engine/Engine';
import { secretsOf } from '../../query/sources/Source';
import { SourceProber } from '../outages/SourceProber';
import { withKeptReadings } from '../readings/keptReadings';
import { identityOf } from '../runs/runners';
import { SnapshotStore } from '../snapshots/SnapshotStore';
import type { SourceContext } from '../SourceContext';
import { Runner, SPARE_SLOTS } from './Runner';
import type { JobTools } from './Work';

/** The parts that execute runs. A gateway has only these. */
export interface Executor {
  tools: JobTools;
  runner: Runner;
  prober: SourceProber;
  close(): Promise<void>;
}

export async function createExecutor(
  context: SourceContext,
  options: {
    config: Config;
    gateway?: string;
    /** By default, child processes of its own. */
    engine?: Engine;
    /** By default, snapshots go into the database. */
    blobStore?: BlobStore;
  },
): Promise<Executor> {
  const { logger, settings, sources } = context;
  const [storage] = Object.keys(settings.storage);
  if (storage && !options.blobStore) {
    throw new Error(
      `Invalid config. No module of this backend reads dataRefresh.storage.${storage}. For S3, add backstage-plugin-data-refresh-backend-module-s3 and use the key s3.`,
    );
  }
  sources.mistakes.forEach(mistake => logger.error(mistake));
  const scratch = await Scratch.create(
    options.config.getOptionalString('backend.workingDirectory') ?? tmpdir(),
  );
  const { maxParallel, memoryLimit, maxSnapshotSize } = settings;
  const engine =
    options.engine ??
    new ChildProcessEngine({
      maxParallel: maxParallel + SPARE_SLOTS,
      memoryLimit,
      maxSnapshotSize,
      logger,
      secrets: secretsOf(sources),
    });
  const tools = {
    engine: withKeptReadings(engine, context.db),
    scratch,
    snapshots: new SnapshotStore(context, scratch, options.blobStore),
  };
  const runner = new Runner(
    context,
    tools,
    identityOf(options.gateway ?? null),
  );
  const prober = new SourceProber(context, tools);
  return {
    tools,
    runner,
    prober,
    async close() {
      await Promise.all([runner.stop(), prober.stop()]);
      await engine.close();
      await scratch.close();
    },
  };
}
