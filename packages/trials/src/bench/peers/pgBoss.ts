import { chunk, range } from 'lodash';
import { scheduler } from './Peer';

scheduler(async ({ url, count, cron }, started) => {
  const { PgBoss } = await import('pg-boss');
  const boss = new PgBoss({
    connectionString: url,
    cronMonitorIntervalSeconds: 1,
  });
  await boss.start();
  await boss.createQueue('job');
  for (const keys of chunk(range(count).map(String), 100)) {
    await Promise.all(keys.map(key => boss.schedule('job', cron, {}, { key })));
  }
  await boss.work(
    'job',
    { batchSize: 500, pollingIntervalSeconds: 0.5, burstWhenBatchFull: true },
    async jobs => jobs.forEach(started),
  );
});
