// `npm start`: sets everything up, then serves the example portal on one port.
const { buildApp } = require('./lib/buildApp');
const { installDependencies } = require('./lib/installDependencies');
const { main } = require('./lib/main');
const { configArgs, readAddresses } = require('./lib/portalConfig');
const { requireFreePort } = require('./lib/ports');
const { runBackend } = require('./lib/runBackend');
const { serve } = require('./lib/serve');
const { performSteps } = require('./lib/steps');
const { ensureToken } = require('./lib/token');
const { installToolchain } = require('./lib/toolchain');

main(async args => {
  const config = configArgs(args);
  await performSteps([installToolchain, installDependencies, buildApp]);

  ensureToken();
  const addresses = readAddresses(config);
  await requireFreePort(addresses.backendPort, 'PORT');

  return serve(runBackend('src/index.ts', config), addresses);
});
