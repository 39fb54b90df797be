import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import type { Settings } from '../../platform/config/readSettings';
import { createFilesSourceType } from './files/createFilesSourceType';
import { mysqlSourceType } from './mysql/mysqlSourceType';
import { postgresSourceType } from './postgres/postgresSourceType';

/** The source types of both the portal and a gateway. */
export function builtInSourceTypes(
  { maxSnapshotSize }: Settings,
  urlReader: UrlReaderService,
): QuerySourceType[] {
  return [
    postgresSourceType,
    mysqlSourceType,
    createFilesSourceType({ urlReader, maxDownloadSize: maxSnapshotSize }),
  ];
}
