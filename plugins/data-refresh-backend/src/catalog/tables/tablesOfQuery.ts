import { setImmediate } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import { parse } from 'libpg-query';
import { LRUCache } from 'lru-cache';
import { Parser } from 'node-sql-parser/build/mysql';
import { hashOf } from '../../platform/hashOf';

/** A table as a query names it, with the case that the database would give each part. */
export interface Mention {
  database?: string;
  schema?: string;
  name: string;
}

export interface QueryTables {
  tables: Mention[];
  /** Why there may be more. It completes "The tables of a query cannot be worked out, because". */
  untold?: string;
}

const MAX_LENGTH = 256 * 1024;
/** MySQL's parser backtracks, and takes minutes over some nested brackets. */
const MYSQL_TIMEOUT = 1000;

/** PostgreSQL's own functions that give rows, and read no table. */
const ROW_FUNCTIONS =
  /^(pg_catalog\.)?(generate_(series|subscripts)|unnest|regexp_(matches|split_to_table)|string_to_table|jsonb?_(each|array_elements|object_keys|to_record|populate_record|path_query)(_text|set)?)$/;

/** A part of either parser's tree. */
type Node = Record<string, unknown>;

/** Calls `visit` on each object under `value`, except below those for which it returns true. */
function walk(value: unknown, visit: (node: Node) => boolean | void): void {
  if (Array.isArray(value)) {
    value.forEach(child => walk(child, visit));
  } else if (value && typeof value === 'object' && !visit(value as Node)) {
    Object.values(value).forEach(child => walk(child, visit));
  }
}

/** How to read one parser's tree. */
interface Grammar {
  /** The CTEs that a node defines, and the rest of the node. */
  ctesOf(
    node: Node,
  ): { ctes: [string, unknown][]; recursive: boolean; rest: Node } | undefined;
  tableOf(node: Node): Mention | undefined;
  /** Whether the node gives rows that come from tables which it does not name. */
  isOpaque(node: Node): boolean;
}

const POSTGRES: Grammar = {
  ctesOf({ withClause, ...rest }) {
    const clause = withClause as
      | {
          recursive?: boolean;
          ctes: { CommonTableExpr: { ctename: string } }[];
        }
      | undefined;
    return (
      clause && {
        ctes: clause.ctes.map(({ CommonTableExpr: cte }) => [cte.ctename, cte]),
        recursive: !!clause.recursive,
        rest,
      }
    );
  },
  tableOf({ RangeVar }) {
    const table = RangeVar as Record<string, string> | undefined;
    return (
      table && {
        database: table.catalogname,
        schema: table.schemaname,
        name: table.relname,
      }
    );
  },
  isOpaque({ RangeFunction }) {
    type Call = { FuncCall?: { funcname: { String: { sval: string } }[] } };
    const { functions = [] } = (RangeFunction ?? {}) as {
      functions?: { List: { items: Call[] } }[];
    };
    return functions.some(
      ({
        List: {
          items: [{ FuncCall }],
        },
      }) =>
        FuncCall &&
        !ROW_FUNCTIONS.test(
          FuncCall.funcname.map(part => part.String.sval).join('.'),
        ),
    );
  },
};

const MYSQL: Grammar = {
  ctesOf({ with: clause, ...rest }) {
    const ctes = clause as
      | { name: { value: string }; stmt: unknown; recursive?: boolean }[]
      | null
      | undefined;
    return ctes
      ? {
          ctes: ctes.map(({ name, stmt }) => [name.value, stmt]),
          recursive: ctes.some(cte => cte.recursive),
          rest,
        }
      : undefined;
  },
  // A column has a `table` too, and a `type`.
  tableOf: ({ type, db, table }) =>
    !type && typeof table === 'string'
      ? { schema: (db as string | null) ?? undefined, name: table }
      : undefined,
  isOpaque: () => false,
};

function collect(tree: unknown, grammar: Grammar): QueryTables {
  const found: QueryTables = { tables: [] };
  const read = (value: unknown, cteNames: string[]): void =>
    walk(value, node => {
      const defined = grammar.ctesOf(node);
      if (defined) {
        // Unless it is recursive, a CTE that bears a table's name reads that table.
        const names = defined.ctes.map(([name]) => name);
        defined.ctes.forEach(([, query], index) =>
          read(query, [
            ...cteNames,
            ...(defined.recursive ? names : names.slice(0, index)),
          ]),
        );
        read(defined.rest, [...cteNames, ...names]);
        return true;
      }
      const table = grammar.tableOf(node);
      if (table && (table.schema || !cteNames.includes(table.name))) {
        found.tables.push(table);
      }
      if (grammar.isOpaque(node)) {
        found.untold = 'it reads from a function';
      }
      return false;
    });
  read(tree, []);
  return found;
}

async function parseTables(
  sql: string,
  dialect: string | undefined,
): Promise<QueryTables> {
  if (dialect !== 'postgres' && dialect !== 'mysql') {
    return { tables: [], untold: 'only PostgreSQL and MySQL are parsed' };
  }
  if (sql.length > MAX_LENGTH) {
    return { tables: [], untold: 'it is longer than 256 KB' };
  }
  // Thousands may be parsed in a row, and requests must not wait for all of them.
  await setImmediate();
  try {
    return dialect === 'postgres'
      ? collect(await parse(sql), POSTGRES)
      : collect(
          runInNewContext(
            'parse()',
            { parse: () => new Parser().astify(sql) },
            { timeout: MYSQL_TIMEOUT },
          ),
          MYSQL,
        );
  } catch {
    // The parser's own message would quote the query.
    return { tables: [], untold: 'it could not be parsed' };
  }
}

const parsed = new LRUCache<string, QueryTables>({ max: 50_000 });

/** The tables that a query names. The query is only parsed, and never run. */
export async function tablesOfQuery(
  sql: string,
  dialect: string | undefined,
): Promise<QueryTables> {
  const key = hashOf([sql, dialect]);
  const tables = parsed.get(key) ?? (await parseTables(sql, dialect));
  parsed.set(key, tables);
  return tables;
}
