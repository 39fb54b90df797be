const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { findProgram } = require('./findProgram');
const { PlainError, interrupted } = require('./main');
const { findFreePort } = require('./ports');

const START_LIMIT_MS = 60_000;

/** The server program of MariaDB or MySQL, if one is installed. */
function findMysql() {
  const server = findProgram(['mariadbd', 'mysqld'], ['/usr/sbin']);
  return server && fs.realpathSync(server);
}

/**
 * Creates the system tables, which each product does in its own way.
 *
 * @param {string} server
 * @param {string} product
 * @param {string[]} options
 */
function initialize(server, product, options) {
  const installer = path.join(server, '../../bin/mariadb-install-db');
  const { status, stdout, stderr, error } =
    product === 'MariaDB'
      ? spawnSync(installer, [...options, '--skip-test-db'])
      : spawnSync(server, [...options, '--initialize-insecure']);
  if (status !== 0) {
    throw new PlainError(
      `${product} could not be set up.\n${error ?? `${stdout}${stderr}`}`,
    );
  }
}

/** @param {string} password */
const createAdmin = password => `
CREATE USER admin@'127.0.0.1' IDENTIFIED BY '${password}';
GRANT ALL ON *.* TO admin@'127.0.0.1' WITH GRANT OPTION;
`;

/**
 * Runs `body` beside a throw-away server, which is gone afterwards whatever
 * happens. `body` is given the variable that the tests find it by.
 *
 * @template T
 * @param {string} server From `findMysql`
 * @param {(env: Record<string, string>) => Promise<T>} body
 */
async function withMysql(server, body) {
  const port = await findFreePort();
  const password = randomBytes(16).toString('hex');
  const version = execFileSync(server, ['--version'], { encoding: 'utf8' });
  const product = version.includes('MariaDB') ? 'MariaDB' : 'MySQL';
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-mysql-'));
  const options = [
    '--no-defaults',
    `--datadir=${dir}/data`,
    `--tmpdir=${dir}`,
    // Neither runs as root unless it is told to.
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
  ];

  try {
    initialize(server, product, options);
    fs.writeFileSync(`${dir}/init.sql`, createAdmin(password));
    const child = spawn(
      server,
      [
        ...options,
        `--init-file=${dir}/init.sql`,
        `--socket=${dir}/socket`,
        `--port=${port}`,
        '--bind-address=127.0.0.1',
        '--skip-name-resolve',
        '--loose-mysqlx=off',
        '--secure-file-priv=',
        '--innodb-flush-log-at-trx-commit=0',
      ],
      { stdio: ['ignore', 'ignore', 'pipe'] },
    );
    const exited = once(child, 'exit');
    let log = '';
    child.stderr.on('data', text => (log += text));

    try {
      const deadline = Date.now() + START_LIMIT_MS;
      while (!log.includes('ready for connections')) {
        if (child.exitCode !== null || Date.now() > deadline) {
          throw new PlainError(`${product} did not start.\n${log}`);
        }
        await sleep(100, undefined, { signal: interrupted });
      }
      console.log(`Started a throw-away ${product} on port ${port}`);
      return await body({
        DATA_REFRESH_TEST_MYSQL_URL: `mysql://admin:${password}@127.0.0.1:${port}/mysql`,
      });
    } finally {
      child.kill('SIGKILL');
      await exited;
    }
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

module.exports = { findMysql, withMysql };
