const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { interrupted } = require('./main');
const { rootDir } = require('./paths');

const SHUTDOWN_LIMIT_MS = 30_000;

/**
 * @typedef {import('node:child_process').SpawnOptions & {
 *   stopsItsChildren?: boolean,
 *   stopOn?: AbortSignal,
 * }} RunOptions
 * With `stopsItsChildren`, an interruption is passed to the command alone, so
 * that it can end what it has started in its own order. `stopOn` interrupts
 * this command only.
 */

/**
 * Runs a command to its end, in a process group of its own so that nothing it
 * started outlives it.
 *
 * @param {string} command
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {Promise<number>} the exit code
 */
async function run(
  command,
  args,
  { stopsItsChildren, stopOn, ...options } = {},
) {
  interrupted.throwIfAborted();
  const child = spawn(command, args, {
    cwd: rootDir,
    stdio: ['ignore', 'inherit', 'inherit'],
    detached: true,
    ...options,
  });
  await once(child, 'spawn');

  /** @param {NodeJS.Signals} signal */
  const signalGroup = signal => {
    try {
      process.kill(-Number(child.pid), signal);
    } catch {
      // The group is already empty.
    }
  };
  const stop = () => {
    if (stopsItsChildren) {
      child.kill('SIGINT');
    } else {
      signalGroup('SIGINT');
    }
    setTimeout(signalGroup, SHUTDOWN_LIMIT_MS, 'SIGKILL').unref();
  };

  interrupted.addEventListener('abort', stop);
  stopOn?.addEventListener('abort', stop);
  if (stopOn?.aborted) {
    stop();
  }
  const [code] = await once(child, 'exit');
  interrupted.removeEventListener('abort', stop);
  stopOn?.removeEventListener('abort', stop);
  signalGroup('SIGKILL');
  return code ?? 1;
}

module.exports = { run };
