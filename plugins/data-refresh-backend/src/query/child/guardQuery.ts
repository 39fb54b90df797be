import type { DuckDBConnection } from '@duckdb/node-api';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';

// Other table functions read files, run SQL from text, or change settings.
const TABLE_FUNCTIONS = [
  'generate_series',
  'json_each',
  'json_tree',
  'range',
  'repeat',
  'unnest',
];

type Parsed =
  | { error: true; error_type: string; error_message: string }
  | { error: false; statements: unknown[] };

interface SyntaxNode {
  type?: unknown;
  catalog_name?: string;
  schema_name?: string;
  table_name?: string;
  function?: { function_name: string };
}

/**
 * Lets through one SELECT that reads only tables. DuckDB's sandbox alone
 * would allow writes inside the scratch folder.
 */
export async function guardQuery(
  duckdb: DuckDBConnection,
  sql: string,
): Promise<void> {
  const reader = await duckdb.runAndReadAll(
    'SELECT json_serialize_sql($1::VARCHAR)',
    [sql],
  );
  // DuckDB writes the constant 1e400 as Infinity, which is not JSON.
  const json = String(reader.value(0, 0)).replace(
    /"value":-?Infinity/g,
    '"value":null',
  );
  // The reviver visits every node of the syntax tree.
  const parsed: Parsed = JSON.parse(json, (_, node: SyntaxNode | null) => {
    checkNode(node);
    return node;
  });

  if (parsed.error && parsed.error_type === 'parser') {
    throw new SourceError('query_error', parsed.error_message);
  }
  if (parsed.error) {
    const hint = /\bpivot\b/i.test(sql)
      ? '. A PIVOT must list its values: ON column IN (...)'
      : '';
    throw new SourceError('guard_refused', `Only a SELECT may run${hint}`);
  }
  if (parsed.statements.length !== 1) {
    throw new SourceError(
      'query_error',
      `A query must be one statement, and this is ${parsed.statements.length}`,
    );
  }
}

function checkNode(node: SyntaxNode | null): void {
  if (node?.type === 'TABLE_FUNCTION') {
    const called = node.function?.function_name ?? '';
    if (!TABLE_FUNCTIONS.includes(called.toLowerCase())) {
      throw new SourceError(
        'guard_refused',
        `${called}() is not allowed: a query may read only the declared tables`,
      );
    }
  }
  // DuckDB takes a table name that looks like a path as a file to read.
  const name = [node?.catalog_name, node?.schema_name, node?.table_name];
  if (node?.type === 'BASE_TABLE' && /[./\\]/.test(name.join())) {
    throw new SourceError(
      'guard_refused',
      'A query may read only the declared tables, and no file or URL',
    );
  }
}
