import { SourceError } from 'backstage-plugin-data-refresh-node/driver';

/** DuckDB would rename a column that repeats a name, in any case, in silence. */
export function checkColumnNames(names: string[]): void {
  if (names.length === 0) {
    throw new SourceError('query_error', 'The query returns no columns');
  }
  const seen = new Map<string, string>();
  for (const name of names) {
    const earlier = seen.get(name.toLowerCase());
    if (earlier !== undefined) {
      const clash =
        earlier === name
          ? `Two columns are named "${name}"`
          : `The columns "${earlier}" and "${name}" differ only in case`;
      throw new SourceError('query_error', `${clash}. Rename one with AS`);
    }
    seen.set(name.toLowerCase(), name);
  }
}
