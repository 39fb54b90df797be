export { dataRefreshApiRef } from './api';
