import { ChildPool } from '../ChildPool';
import type { Job } from '../protocol';

// Stands in for a backend that a test can kill. Its argument is a job to run.
new ChildPool(1).run(JSON.parse(process.argv[2]) as Job, {
  signal: new AbortController().signal,
});
