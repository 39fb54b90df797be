// Loaded first into a backend, this makes every source answer at once, with no
// child process and no files: the part that a scheduler leaves to a job's handler.
/* eslint-disable @backstage/no-relative-monorepo-imports */
import { ChildProcessEngine } from '../../../../plugins/data-refresh-backend/src/query/engine/ChildProcessEngine';
import { Scratch } from '../../../../plugins/data-refresh-backend/src/platform/Scratch';

ChildProcessEngine.prototype.refresh = async () => ({ ok: true, datasets: [] });
Scratch.prototype.use = work => work('');
