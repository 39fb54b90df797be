// `npm run dev`: the example portal, with hot reload for frontend and backend.
const { installDependencies } = require('./lib/installDependencies');
const { main } = require('./lib/main');
const { fromRoot } = require('./lib/paths');
const { configArgs, portalEnv, readAddresses } = require('./lib/portalConfig');
const { requireFreePort } = require('./lib/ports');
const { run } = require('./lib/run');
const { serve } = require('./lib/serve');
const { performSteps } = require('./lib/steps');
const { ensureToken } = require('./lib/token');
const { installToolchain, node } = require('./lib/toolchain');

main(async args => {
  const config = configArgs(args, [fromRoot('scripts/app-config.dev.yaml')]);
  await performSteps([installToolchain, installDependencies]);

  ensureToken();
  const addresses = readAddresses(config);
  await requireFreePort(addresses.backendPort, 'PORT');
  await requireFreePort(Number(new URL(addresses.appUrl).port), 'APP_PORT');

  const cli = fromRoot('node_modules/.bin/backstage-cli');
  const exit = run(node, [cli, 'repo', 'start', ...config], {
    env: portalEnv,
    stopsItsChildren: true,
  });
  return serve(exit, addresses);
});
