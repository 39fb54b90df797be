const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { fromRoot, rootDir } = require('./paths');
const { stamped } = require('./stamped');
const { node, yarn } = require('./toolchain');
const { withInstallEnv } = require('./withInstallEnv');
const { workspaceDirs } = require('./workspaces');

const installDependencies = stamped({
  title: 'Installing dependencies',
  advice:
    'SQLite may need a C++ compiler, make and Python. After editing a package.json, run `npm run yarn -- install`.',
  outputDir: fromRoot('node_modules'),
  inputFiles: () => [
    fromRoot('yarn.lock'),
    fromRoot('.yarnrc.yml'),
    ...[rootDir, ...workspaceDirs()].map(dir => path.join(dir, 'package.json')),
  ],
  toolVersion: () => execFileSync(node, ['--version'], { encoding: 'utf8' }),
  perform: exec =>
    withInstallEnv(env =>
      exec(node, [yarn, 'install', '--immutable', '--inline-builds'], { env }),
    ),
});

module.exports = { installDependencies };
