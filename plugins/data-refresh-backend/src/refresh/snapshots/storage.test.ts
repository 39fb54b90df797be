import { S3Mock } from '../../__testUtils__/s3';
import {
  describeBucketStorage,
  describeDatabaseStorage,
} from './__testUtils__/storageSuite';

const server = new S3Mock();
beforeAll(() => server.start());
afterAll(() => server.close());

describeDatabaseStorage();
describeBucketStorage(() => server.url);
