export type { DataRefreshApi } from './DataRefreshApi';
export {
  DataRefreshClient,
  type DataRefreshClientOptions,
} from './DataRefreshClient';
