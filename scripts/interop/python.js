const { execFileSync, spawnSync } = require('node:child_process');
const path = require('node:path');
const { fromRoot } = require('../lib/paths');
const { stamped } = require('../lib/stamped');
const { toolchainEnv } = require('../lib/toolchain');

/** @param {string} name */
const venvDir = name => fromRoot('.toolchain/python', name);

/**
 * The command of a Python 3 in this range that can make a virtual environment.
 *
 * @param {[number, number]} range The oldest and newest minor version
 */
function findPython([oldest, newest]) {
  const versioned = Array.from(
    { length: newest - oldest + 1 },
    (_, older) => `python3.${newest - older}`,
  );
  const check = `import ensurepip, sys; sys.exit(not ${oldest} <= sys.version_info.minor <= ${newest})`;
  return ['python3', ...versioned].find(
    command => spawnSync(command, ['-c', check]).status === 0,
  );
}

/**
 * The step that gives a part a virtual environment with its pinned packages.
 *
 * @param {{ name: string, pythons: [number, number] }} part
 */
function installPart({ name, pythons }) {
  const python = String(findPython(pythons));
  const dir = venvDir(name);
  const requirements = path.join(__dirname, name, 'requirements.txt');
  return stamped({
    title: `Installing ${name}`,
    advice: 'Check that pip can reach its index.',
    outputDir: dir,
    inputFiles: () => [requirements],
    // The folder counts too, since a virtual environment cannot be moved.
    toolVersion: () =>
      dir + execFileSync(python, ['--version'], { encoding: 'utf8' }),
    async perform(exec) {
      await exec(python, ['-m', 'venv', '--clear', dir]);
      await exec(path.join(dir, 'bin/pip'), [
        'install',
        '--disable-pip-version-check',
        '--no-compile',
        `--requirement=${requirements}`,
      ]);
    },
  });
}

/**
 * The variables under which a part's programs come first, and send no telemetry.
 *
 * @param {string} name
 * @returns {Record<string, string>}
 */
function partEnv(name) {
  return {
    DO_NOT_TRACK: '1',
    PATH: [path.join(venvDir(name), 'bin'), toolchainEnv.PATH].join(
      path.delimiter,
    ),
    VIRTUAL_ENV: venvDir(name),
  };
}

module.exports = { findPython, installPart, partEnv };
