import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createMockDirectory } from '@backstage/backend-test-utils';
import knexFactory from 'knex';
import { postgresUrl } from './postgres';

const PROJECT = `${__dirname}/../../../../scripts/interop/dbt/project`;

/** Resolves to a program's exit status and all that it printed. */
export function runProgram(program, args, options = {}): Promise<any> {
  return new Promise(resolve =>
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

/** Gives each test a copy of the sample dbt project, and a database with one good sale. */
export function useDbtProject() {
  const directory = createMockDirectory();
  const server = knexFactory({ client: 'pg', connection: postgresUrl });
  let url;
  let db;
  beforeEach(async () => {
    const name = `shop${randomUUID().replaceAll('-', '')}`;
    url = Object.assign(new URL(postgresUrl!), { pathname: name });
    await server.raw(`create database ${name}`);
    db = knexFactory({ client: 'pg', connection: url.href });
    await db.raw(`
      create table sales as
      select 1 as id, 'paid' as status, 10 as total, 1 as quantity, 'a' as customer, now() as loaded_at`);
    directory.clear();
    cpSync(PROJECT, directory.path, { recursive: true });
  });
  afterEach(() => db.destroy());
  afterAll(() => server.destroy());

  const read = file => readFileSync(directory.resolve(file), 'utf8');
  const write = (file, text) => writeFileSync(directory.resolve(file), text);
  return {
    read,
    write,
    edit: (file, from, to) => write(file, read(file).replace(from, to)),
    rename: (from, to) =>
      renameSync(directory.resolve(from), directory.resolve(to)),
    setSale: fields => db('sales').update(fields),
    /** dbt exits with 1 when a node fails, and with 2 when it could not start. */
    async run(command, env = {}) {
      const [program, ...args] = command.split(' ');
      const { status, output } = await runProgram(program, args, {
        cwd: directory.path,
        env: {
          ...process.env,
          PGPORT: url.port,
          PGUSER: url.username,
          PGPASSWORD: url.password,
          PGDATABASE: url.pathname.slice(1),
          ...env,
        },
      });
      if (status !== 0 && status !== 1) {
        throw new Error(`${command} ended with ${status}:\n${output}`);
      }
    },
  };
}
