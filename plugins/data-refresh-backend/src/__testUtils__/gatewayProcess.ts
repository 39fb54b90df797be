import { createBackend } from '@backstage/backend-defaults';
import gateway from '../gateway';

const backend = createBackend();
backend.add(gateway);
backend.start().catch(error => {
  console.error(String(error));
  process.exit(1);
});
