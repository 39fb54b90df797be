import { describeBucketStorage } from './__testUtils__/storageSuite';

// `npm run test:interop` starts the server.
describeBucketStorage(() => process.env.S3_URL);
