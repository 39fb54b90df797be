import type { SourceFailureClass } from 'backstage-plugin-data-refresh-node/driver';
import type { Table } from './filesSettings';

export interface TableFile {
  /** The name for messages, without the folder. */
  name: string;
  path: string;
}

/** A table as the driver receives it. */
export interface StagedTable extends Table {
  name: string;
  /** The same for as long as the table has the same path and sheet. */
  id: string;
  /** For a URL: the file, or a failure to raise if a query needs the table. */
  download?:
    | { file: TableFile }
    | {
        failure: { class: SourceFailureClass; message: string; code?: string };
      };
}
