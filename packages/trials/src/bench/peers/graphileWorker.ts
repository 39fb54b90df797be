import { range } from 'lodash';
import { scheduler } from './Peer';

scheduler(async ({ url, count, cron }, started) => {
  const { Logger, parseCronItems, run } = await import('graphile-worker');
  await run({
    connectionString: url,
    logger: new Logger(() => () => {}),
    taskList: { job: started },
    parsedCronItems: parseCronItems(
      range(count).map(i => ({ task: 'job', match: cron, identifier: `${i}` })),
    ),
    // Its batching, which its manual recommends for throughput.
    preset: {
      worker: {
        concurrentJobs: 24,
        maxPoolSize: 25,
        pollInterval: 500,
        localQueue: { size: 500 },
        completeJobBatchDelay: 0,
        failJobBatchDelay: 0,
      },
    },
  });
});
