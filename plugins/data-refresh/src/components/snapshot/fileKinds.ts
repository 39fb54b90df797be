import type { DataFormat } from 'backstage-plugin-data-refresh-common/internal';

export type FileKind = DataFormat | 'exactCsv';

export interface FileQuery {
  format: DataFormat;
  exact?: boolean;
}

/** The files that the screen offers, and the parameters that ask for each. */
export const FILE_KINDS: Record<FileKind, FileQuery> = {
  csv: { format: 'csv' },
  exactCsv: { format: 'csv', exact: true },
  json: { format: 'json' },
  parquet: { format: 'parquet' },
};

export const ALL_FILE_KINDS = Object.keys(FILE_KINDS) as FileKind[];
