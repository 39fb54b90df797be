const fs = require('node:fs');
const path = require('node:path');
const { fromRoot, rootDir } = require('./paths');
const { stamped } = require('./stamped');
const { node, toolchainEnv, yarn } = require('./toolchain');
const { pluginDirs, readManifest, sourceFiles } = require('./workspaces');

/** Holds a tarball of each package. */
const packagesDir = fromRoot('dist-packages');

/** The same packages as a Yarn project, for installing from a git URL. */
const repositoryDir = path.join(packagesDir, 'repository');

/**
 * @param {string} dir
 * @param {object} manifest
 */
function writeManifest(dir, manifest) {
  fs.writeFileSync(
    path.join(dir, 'package.json'),
    `${JSON.stringify(manifest, null, 2)}\n`,
  );
}

/**
 * Rids a built package of what works only in this checkout. Without a `prepack`
 * script, Yarn takes it from a git URL as it is, and installs no build tools.
 *
 * @param {string} dir
 * @param {Map<string, string>} versions Of this repository's packages, by name
 */
function detach(dir, versions) {
  const manifest = readManifest(dir);
  delete manifest.scripts;
  delete manifest.devDependencies;
  for (const [name, version] of versions) {
    if (manifest.dependencies[name]) {
      manifest.dependencies[name] = `^${version}`;
    }
  }
  writeManifest(dir, manifest);
  fs.copyFileSync(fromRoot('LICENSE'), path.join(dir, 'LICENSE'));
}

const packPlugins = stamped({
  title: 'Building and packing the packages',
  advice: 'The output above names the cause.',
  outputDir: packagesDir,
  inputFiles: () => [
    __filename,
    ...['LICENSE', 'tsconfig.json', 'yarn.lock'].map(name => fromRoot(name)),
    ...pluginDirs().flatMap(sourceFiles),
  ],
  async perform(exec) {
    /** @param {string[]} args */
    const runYarn = (...args) =>
      exec(node, [yarn, ...args], { env: toolchainEnv });
    const versions = new Map(
      pluginDirs()
        .map(readManifest)
        .map(({ name, version }) => [name, version]),
    );
    const builtDirs = pluginDirs().map(dir =>
      path.join(repositoryDir, path.relative(rootDir, dir)),
    );

    fs.rmSync(packagesDir, { recursive: true, force: true });
    fs.mkdirSync(repositoryDir, { recursive: true });
    await runYarn('tsc');
    await runYarn('backstage-cli', 'repo', 'build');
    // Unlike `yarn pack`, this rewrites the manifests in a copy.
    await runYarn(
      'backstage-cli',
      'build-workspace',
      repositoryDir,
      ...versions.keys(),
    );

    builtDirs.forEach(dir => detach(dir, versions));
    writeManifest(repositoryDir, {
      private: true,
      workspaces: ['plugins/*'],
      // Without it, Yarn and Corepack hand a git dependency to Yarn 1.
      packageManager: readManifest(rootDir).packageManager,
    });
    // The checkout's own was copied, and describes other workspaces.
    fs.writeFileSync(path.join(repositoryDir, 'yarn.lock'), '');
    await exec('npm', ['pack', ...builtDirs], { cwd: packagesDir });
  },
});

module.exports = { packPlugins, packagesDir, repositoryDir };
