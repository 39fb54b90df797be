/* eslint-disable @backstage/no-relative-monorepo-imports -- test code is not among a package's exports */
export { S3Mock } from '../../../data-refresh-backend-module-s3/src/__testUtils__/S3Mock';
export { TestBucket } from '../../../data-refresh-backend-module-s3/src/__testUtils__/TestBucket';
