// `npm start`: sets everything up, then serves the example portal on one port.
const { buildApp } = require('./lib/buildApp');
const { installDependencies } = require('./lib/installDependencies');
const { main } = require('./lib/main');
const { fromRoot } = require('./lib/paths');
const { configArgs, portalEnv, readAddresses } = require('./lib/portalConfig');
const { requireFreePort } = require('./lib/ports');
const { run } = require('./lib/run');
const { serve } = require('./lib/serve');
const { performSteps } = require('./lib/steps');
const { installToolchain, node } = require('./lib/toolchain');

const FROM_SOURCE = [
  '--enable-source-maps',
  '--require',
  '@backstage/cli/config/nodeTransform.cjs',
  'src/index.ts',
];

main(async args => {
  const config = configArgs(args);
  await performSteps([installToolchain, installDependencies, buildApp]);

  const addresses = readAddresses(config);
  await requireFreePort(addresses.backendPort, 'PORT');

  const exit = run(node, [...FROM_SOURCE, ...config], {
    cwd: fromRoot('packages/backend'),
    env: portalEnv,
    // The channel closes if this script is killed, and the backend then stops.
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    stopsItsChildren: true,
  });
  return serve(exit, addresses);
});
