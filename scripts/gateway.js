// `npm run gateway -- --config <file>`: runs a gateway with that config alone.
const { installDependencies } = require('./lib/installDependencies');
const { main, PlainError } = require('./lib/main');
const { extraConfigArgs } = require('./lib/portalConfig');
const { runBackend } = require('./lib/runBackend');
const { performSteps } = require('./lib/steps');
const { installToolchain } = require('./lib/toolchain');

main(async args => {
  const config = extraConfigArgs(args);
  if (config.length === 0) {
    throw new PlainError('Usage: npm run gateway -- --config <file>');
  }
  await performSteps([installToolchain, installDependencies]);
  return runBackend('src/gateway.ts', config);
});
