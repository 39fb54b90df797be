// `npm run yarn -- <args>`: the repository's Yarn, on a Node that it supports.
const { main } = require('./lib/main');
const { fromCaller } = require('./lib/paths');
const { run } = require('./lib/run');
const { performSteps } = require('./lib/steps');
const { installToolchain, node, yarn } = require('./lib/toolchain');
const { withInstallEnv } = require('./lib/withInstallEnv');

main(async args => {
  if (!installToolchain.isDone()) {
    await performSteps([installToolchain]);
  }
  return withInstallEnv(env =>
    run(node, [yarn, ...args], { cwd: fromCaller('.'), env, stdio: 'inherit' }),
  );
});
