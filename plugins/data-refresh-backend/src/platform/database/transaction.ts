import type { Knex } from 'knex';
import type { Row } from './bulk';
import { isPostgres } from './clauses';

// Settings last for one transaction. Behind a pooler, those of a session would
// pass to other clients and be missing from our next transaction.

/** The planner overrates recursive queries, and takes far longer to compile them than to run them. */
const NO_JIT = 'set local jit = off';
/** A replica that freezes must let go of its locks, well before leases lapse. */
const IDLE_LIMIT = "set local idle_in_transaction_session_timeout = '10s'";

const ids = new WeakMap<Knex.Transaction, number>();

/** Sends statements in one round trip and one transaction, and gives the rows of the last. */
export async function sendTogether(
  db: Knex,
  ...statements: [string, string, ...string[]]
): Promise<Row[]> {
  const results = await db.raw<{ rows: Row[] }[]>(statements.join(';'));
  return results.at(-1)!.rows;
}

/** Applies the settings to a PostgreSQL transaction, once, and gives its id. */
export async function prepareTransaction(
  tx: Knex.Transaction,
): Promise<number> {
  if (!ids.has(tx)) {
    const [{ id }] = await sendTogether(
      tx,
      NO_JIT,
      IDLE_LIMIT,
      'select txid_current() as id',
    );
    ids.set(tx, Number(id));
  }
  return ids.get(tx)!;
}

/** Does `work` in a transaction that PostgreSQL ends if this replica freezes. */
export function inTransaction<T>(
  db: Knex,
  work: (tx: Knex.Transaction) => Promise<T>,
): Promise<T> {
  // eslint-disable-next-line no-restricted-syntax
  return db.transaction(async tx => {
    if (isPostgres(tx)) {
      await prepareTransaction(tx);
    }
    return work(tx);
  });
}

/** Runs a recursive query, in a transaction or outside one. Its values must be numbers, as they are sent in its text. */
export async function readRecursive(
  db: Knex,
  query: Knex.QueryBuilder,
): Promise<Row[]> {
  return isPostgres(db) ? sendTogether(db, NO_JIT, query.toQuery()) : query;
}
