const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { PlainError, interrupted } = require('../lib/main');
const { findFreePort } = require('../lib/ports');
const { run } = require('../lib/run');
const { waitForOk } = require('../lib/waitForOk');

const START_LIMIT_MS = 300_000;
const LOG_LINES_SHOWN = 30;

/**
 * @typedef {object} Place
 * @property {string} home An empty folder
 * @property {number} port
 * @property {string} url
 *
 * @typedef {object} Commands
 * @property {Record<string, string>} env
 * @property {string} [cwd] By default, its home
 * @property {string[][]} [setUp] Run one after another
 * @property {string[][]} servers
 * @property {string} readyPath Answers well once it has started
 * @property {(response: Response) => Promise<boolean>} [isReady] Reads that answer, if its status is not enough
 */

const secret = () => randomBytes(32).toString('hex');

/**
 * Runs `body` beside a throw-away server on loopback, which is gone afterwards.
 *
 * @template T
 * @param {string} title
 * @param {(place: Place) => Commands} prepare
 * @param {(place: Place) => Promise<T>} body
 */
async function withServer(title, prepare, body) {
  const port = await findFreePort();
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-interop-'));
  const place = { home, port, url: `http://127.0.0.1:${port}` };
  const logFile = path.join(home, 'output.log');
  const log = fs.openSync(logFile, 'a');
  const stopping = new AbortController();
  const failure = () => {
    interrupted.throwIfAborted();
    const lines = fs.readFileSync(logFile, 'utf8').trimEnd().split('\n');
    return new PlainError(
      [...lines.slice(-LOG_LINES_SHOWN), '', `${title} did not start.`].join(
        '\n',
      ),
    );
  };

  /** @type {Promise<number>[]} */
  let exits = [];
  try {
    const {
      env,
      cwd = home,
      setUp = [],
      servers,
      readyPath,
      isReady,
    } = prepare(place);
    /** @param {string[]} command */
    const start = ([program, ...args]) =>
      run(program, args, {
        cwd,
        env: { ...process.env, ...env },
        stdio: ['ignore', log, log],
        stopOn: stopping.signal,
      });
    for (const command of setUp) {
      if ((await start(command)) !== 0) {
        throw failure();
      }
    }
    exits = servers.map(server =>
      start(server).finally(() => stopping.abort()),
    );
    await waitForOk(
      place.url + readyPath,
      AbortSignal.any([stopping.signal, AbortSignal.timeout(START_LIMIT_MS)]),
      'GET',
      isReady,
    ).catch(() => Promise.reject(failure()));
    console.log(`Started a throw-away ${title} on port ${port}`);
    return await body(place);
  } finally {
    stopping.abort();
    await Promise.allSettled(exits);
    fs.closeSync(log);
    fs.rmSync(home, { recursive: true, force: true });
  }
}

module.exports = { secret, withServer };
