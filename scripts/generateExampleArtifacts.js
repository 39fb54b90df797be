// Builds examples/dbt with real dbt on a throw-away PostgreSQL, and writes its artifacts.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { installPart, partEnv } = require('./interop/python');
const { PlainError, main } = require('./lib/main');
const { fromRoot } = require('./lib/paths');
const { findPostgres, withPostgres } = require('./lib/postgres');
const { run } = require('./lib/run');
const { performSteps } = require('./lib/steps');

/** These tell of the machine or the user, or are dbt's own code. */
const PRIVATE_KEYS = /^(macros|docs|user_id|root_path|.*_(dir|path))$/;

/**
 * @param {string} key
 * @param {unknown} value
 */
const withoutPrivate = (key, value) =>
  PRIVATE_KEYS.test(key) ? undefined : value;

/**
 * @param {string} folder A copy of the project
 * @param {URL} database
 */
async function build(folder, database) {
  const code = await run('dbt', ['build'], {
    cwd: folder,
    env: {
      ...partEnv('dbt'),
      PGPORT: database.port,
      PGUSER: database.username,
      PGPASSWORD: database.password,
      PGDATABASE: 'postgres',
    },
  });
  for (const name of code === 0 ? ['manifest.json', 'run_results.json'] : []) {
    const text = fs.readFileSync(path.join(folder, 'target', name), 'utf8');
    fs.writeFileSync(
      fromRoot('examples/dbt/artifacts', name),
      `${JSON.stringify(JSON.parse(text), withoutPrivate)}\n`,
    );
  }
  return code;
}

main(async () => {
  const postgres = findPostgres();
  if (!postgres) {
    throw new PlainError('This needs PostgreSQL, and Python 3.11 to 3.13.');
  }
  await performSteps([installPart({ name: 'dbt', pythons: [11, 13] })]);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-dbt-'));
  try {
    fs.cpSync(fromRoot('examples/dbt'), folder, { recursive: true });
    return await withPostgres(postgres, env =>
      build(folder, new URL(Object.values(env)[0])),
    );
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
});
