// `npm run cli`: the command from its source, by default for the example portal.
const fs = require('node:fs');
const path = require('node:path');

const { env } = process;
const rootDir = path.resolve(__dirname, '../../..');

if (!fs.existsSync(path.join(rootDir, 'node_modules'))) {
  process.stderr.write('Nothing is installed yet. Run `npm start` first.\n');
  process.exit(1);
}
require('@backstage/cli/config/nodeTransform.cjs');

// npm runs scripts in the repository's root, wherever it was called from.
process.chdir(env.INIT_CWD ?? '.');

// The example portal's token goes to no other address.
const tokenFile = path.resolve(
  env.DATA_DIR ?? path.join(rootDir, '.data'),
  'token',
);
if (!env.DATA_REFRESH_URL && fs.existsSync(tokenFile)) {
  env.DATA_REFRESH_URL = `http://localhost:${env.PORT ?? 7007}`;
  env.DATA_REFRESH_TOKEN ||= fs.readFileSync(tokenFile, 'utf8');
}

require('../src/index.ts');
