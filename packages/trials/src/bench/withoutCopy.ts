// Loaded first into a backend, this makes the source `copy` answer at once with no data.
/* eslint-disable @backstage/no-relative-monorepo-imports */
import { ChildProcessEngine } from '../../../../plugins/data-refresh-backend/src/query/engine/ChildProcessEngine';

const { refresh } = ChildProcessEngine.prototype;

ChildProcessEngine.prototype.refresh = async function unlessCopy(request) {
  return request.source.name === 'copy'
    ? { ok: true, datasets: [] }
    : refresh.call(this, request);
};
