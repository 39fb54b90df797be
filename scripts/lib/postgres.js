const { execFileSync, spawnSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { findProgram } = require('./findProgram');
const { PlainError } = require('./main');
const { findFreePort } = require('./ports');

// Debian and Homebrew keep each version's programs off the PATH.
const VERSIONED_INSTALLS = [
  { parent: '/usr/lib/postgresql', name: /^\d+$/ },
  { parent: '/opt/homebrew/opt', name: /^postgresql/ },
  { parent: '/usr/local/opt', name: /^postgresql/ },
];

/** The folder of PostgreSQL's server programs, if they are installed. */
function findPostgres() {
  const pgConfig = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' });
  const newestFirst = VERSIONED_INSTALLS.filter(({ parent }) =>
    fs.existsSync(parent),
  ).flatMap(({ parent, name }) =>
    fs
      .readdirSync(parent)
      .filter(entry => name.test(entry))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map(entry => path.join(parent, entry, 'bin')),
  );
  const server = findProgram(
    ['postgres'],
    [
      ...(pgConfig.status === 0 ? [pgConfig.stdout.trim()] : []),
      ...newestFirst,
    ],
  );
  return server && path.dirname(fs.realpathSync(server));
}

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  /** @param {string} flag */
  const id = flag => Number(execFileSync('id', [flag, 'nobody']));
  return process.getuid?.() === 0
    ? { uid: id('-u'), gid: id('-g') }
    : undefined;
}

/**
 * @param {string} port
 * @param {boolean} durable
 */
const settings = (port, durable) => `
listen_addresses = '127.0.0.1'
port = ${port}
unix_socket_directories = ''
ssl = off
fsync = ${durable ? 'on' : 'off'}
max_connections = 300
`;

/** The address for a throw-away server, with a free port and a new password. */
async function newPostgresUrl() {
  const password = randomBytes(16).toString('hex');
  return `postgresql://postgres:${password}@127.0.0.1:${await findFreePort()}/postgres`;
}

/**
 * Runs `body` beside a throw-away server, which is gone afterwards whatever
 * happens. `body` is given the variable that `TestDatabases` finds it by, and
 * the means to stop the server and start it again.
 *
 * @template T
 * @param {string} binDir From `findPostgres`
 * @param {(env: Record<string, string>, server: { start(): void, stop(): void }) => Promise<T>} body
 * @param {object} [options]
 * @param {boolean} [options.durable] Whether a commit waits for the disk
 * @param {string} [options.url] From `newPostgresUrl`, if it must be known beforehand
 */
async function withPostgres(binDir, body, { durable = false, url } = {}) {
  const { href, port, password } = new URL(url ?? (await newPostgresUrl()));
  const account = serverAccount();
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-postgres-'));

  /** @param {string} name */
  const read = name => {
    const file = path.join(dir, name);
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  };
  /** @param {string[]} command */
  const pg = (...[program, ...args]) => {
    const { status, stderr, error } = spawnSync(
      path.join(binDir, program),
      args,
      { ...account, cwd: dir, env: { LC_ALL: 'C', PGDATA: 'data' } },
    );
    if (status !== 0) {
      throw new PlainError(
        `PostgreSQL's ${program} failed.\n${error ?? stderr}${read('log')}`,
      );
    }
  };

  const server = {
    start: () => pg('pg_ctl', 'start', '--wait', '--log=log'),
    stop: () => pg('pg_ctl', 'stop', '--wait', '--mode=immediate'),
  };

  try {
    if (account) {
      fs.chownSync(dir, account.uid, account.gid);
    }
    fs.writeFileSync(path.join(dir, 'password'), password);
    pg(
      'initdb',
      '--username=postgres',
      '--pwfile=password',
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--no-sync',
    );
    fs.appendFileSync(
      path.join(dir, 'data/postgresql.conf'),
      settings(port, durable),
    );
    server.start();

    const major = parseInt(read('data/PG_VERSION'), 10);
    console.log(`Started a throw-away PostgreSQL ${major} on port ${port}`);
    return await body(
      {
        [`BACKSTAGE_TEST_DATABASE_POSTGRES${major}_CONNECTION_STRING`]: href,
      },
      server,
    );
  } finally {
    if (read('data/postmaster.pid')) {
      server.stop();
    }
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

module.exports = { findPostgres, newPostgresUrl, withPostgres };
