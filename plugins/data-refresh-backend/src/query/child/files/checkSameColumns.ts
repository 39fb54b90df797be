import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { TableFile } from '../../sources/files/StagedTable';

/** Files under one glob may order their columns freely, but must share them. */
export function checkSameColumns(
  parts: { file: TableFile; columns: string[] }[],
): void {
  const [first, ...others] = parts;
  for (const { file, columns } of others) {
    const lacks = first.columns.filter(name => !columns.includes(name));
    const adds = columns.filter(name => !first.columns.includes(name));
    const differences = [
      lacks.length > 0 && `lacks ${lacks.join(', ')}`,
      adds.length > 0 && `adds ${adds.join(', ')}`,
    ].filter(Boolean);
    if (differences.length > 0) {
      throw new SourceError(
        'schema_drift',
        `${file.name} has other columns than ${first.file.name}: it ${differences.join(' and ')}`,
      );
    }
  }
}
