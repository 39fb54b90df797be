import { createBackend } from '@backstage/backend-defaults';
// eslint-disable-next-line @backstage/no-relative-monorepo-imports -- the module depends on this package
import s3 from '../../../data-refresh-backend-module-s3/src';
import gateway from '../gateway';

const backend = createBackend();
backend.add(gateway);
backend.add(s3);
backend.start().catch(error => {
  console.error(String(error));
  process.exit(1);
});
