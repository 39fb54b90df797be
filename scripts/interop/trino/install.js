const { spawnSync } = require('node:child_process');
const { findProgram } = require('../../lib/findProgram');
const { fromRoot } = require('../../lib/paths');
const { stamped } = require('../../lib/stamped');

const PACKAGE = 'trino-server=434=h707e725_0';
const OLDEST_JAVA = 17;

const prefix = fromRoot('.toolchain/conda/trino');

/** Holds the server's `lib` and `plugin` folders. */
const trinoDir = `${prefix}/opt/trino-server`;

const installTrino = stamped({
  title: 'Installing Trino',
  advice: 'Check that micromamba can reach conda-forge.',
  outputDir: prefix,
  inputFiles: () => [],
  toolVersion: () => PACKAGE,
  perform: exec =>
    exec('micromamba', [
      'create',
      '--yes',
      `--prefix=${prefix}`,
      '--channel=conda-forge',
      '--override-channels',
      // Its one dependency is Java, which conda-forge lacks for some processors.
      '--no-deps',
      PACKAGE,
    ]),
});

/** What this machine lacks to run Trino, if anything. */
function whatTrinoNeeds() {
  const { stdout } = spawnSync('java', ['--version'], { encoding: 'utf8' });
  if (!(Number(stdout?.match(/\d+/)) >= OLDEST_JAVA)) {
    return `Java ${OLDEST_JAVA}. Get it with \`apt-get install openjdk-${OLDEST_JAVA}-jre-headless\` or \`brew install openjdk@${OLDEST_JAVA}\`.`;
  }
  return installTrino.isDone() || findProgram(['micromamba'])
    ? undefined
    : 'micromamba, to install Trino from conda-forge. Get it with `brew install micromamba`, or as https://mamba.readthedocs.io says.';
}

module.exports = { installTrino, trinoDir, whatTrinoNeeds };
