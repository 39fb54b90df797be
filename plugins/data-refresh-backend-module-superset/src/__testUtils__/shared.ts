/* eslint-disable @backstage/no-relative-monorepo-imports -- test code is not among a package's exports */
export { postgresUrl } from '../../../data-refresh-backend/src/__testUtils__/postgres';
