const { setTimeout: sleep } = require('node:timers/promises');

const POLL_MS = 250;

/**
 * Resolves once `url` answers well, and rejects once `signal` is aborted.
 *
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {'HEAD' | 'GET'} [method]
 * @param {(response: Response) => Promise<boolean>} [isReady] For a server that answers well before it is ready
 */
async function waitForOk(url, signal, method = 'HEAD', isReady) {
  const isOk = () =>
    fetch(url, { method, signal }).then(
      response => response.ok && (isReady?.(response) ?? true),
      () => false,
    );
  while (!(await isOk())) {
    await sleep(POLL_MS, undefined, { signal });
  }
}

module.exports = { waitForOk };
