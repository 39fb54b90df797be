// `npm run pack`: builds the plugin's packages for a portal outside this checkout.
const { installDependencies } = require('./lib/installDependencies');
const { main } = require('./lib/main');
const { packPlugins, packagesDir } = require('./lib/packPlugins');
const { performSteps } = require('./lib/steps');
const { installToolchain } = require('./lib/toolchain');

main(async () => {
  await performSteps([installToolchain, installDependencies, packPlugins]);
  console.log(
    `\nThe packages are in ${packagesDir}\ndocs/install.md says how to add them to a portal.`,
  );
  return 0;
});
