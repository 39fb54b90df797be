import { fork, type ChildProcess } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { dirname } from 'node:path';
import { pick } from 'lodash';

// The backend's environment holds the credentials of every source.
const INHERITED_VARIABLES = [
  'PATH',
  'TMPDIR',
  'TEMP',
  'TMP',
  'SystemRoot',
  'LD_LIBRARY_PATH',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_DIR',
  'SSL_CERT_FILE',
];

/** Forks the worker: TypeScript in a monorepo, the build once installed. */
export function launchChild(): ChildProcess {
  const worker =
    require.resolve('backstage-plugin-data-refresh-backend/worker');
  const child = fork(worker, {
    execArgv: worker.endsWith('.ts')
      ? ['--require', '@backstage/cli/config/nodeTransform.cjs']
      : [],
    // From here the transform above resolves, wherever the backend was started.
    cwd: dirname(worker),
    env: { ...pick(process.env, INHERITED_VARIABLES), TZ: 'UTC' },
    // A driver's output could hold secrets, so it never goes straight to the log.
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  // The portal's requests get the processor before a refresh does.
  if (child.pid) {
    setPriority(
      child.pid,
      Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL),
    );
  }
  return child;
}
