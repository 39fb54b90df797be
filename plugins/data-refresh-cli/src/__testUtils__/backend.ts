/* eslint-disable @backstage/no-relative-monorepo-imports -- test code is not among a package's exports */
export * from '../../../data-refresh-backend/src/__testUtils__/dbtArtifacts';
export * from '../../../data-refresh-backend/src/__testUtils__/entities';
export * from '../../../data-refresh-backend/src/__testUtils__/TestPortal';
export * from '../../../data-refresh-backend/src/__testUtils__/tools';
export * from '../../../data-refresh-backend/src/__testUtils__/FakeDbt';
