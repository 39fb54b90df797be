// `yarn build:api-reports:only [--ci]`: writes down each package's public API,
// from what `tsc` has left in dist-types. With --ci it only compares.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const prettier = require('prettier');
const { extractReports } = require('./apiReports/extractReports');
const { PlainError, main } = require('./lib/main');
const { fromRoot, rootDir } = require('./lib/paths');
const { FROM_SOURCE } = require('./lib/runBackend');
const { pluginDirs } = require('./lib/workspaces');

const REPORT_FILE = /^(report.*\.api|cli-report)\.md$/;

/** In a process with no terminal, whose width would change the help's lines. */
function reportOnCli() {
  return execFileSync(
    process.execPath,
    [...FROM_SOURCE, require.resolve('./apiReports/printCliReport')],
    { cwd: rootDir, encoding: 'utf8' },
  );
}

/** The text of each report that is there now, by its path. */
function readReports() {
  return new Map(
    pluginDirs()
      .flatMap(dir => fs.readdirSync(dir).map(name => path.join(dir, name)))
      .filter(file => REPORT_FILE.test(path.basename(file)))
      .map(file => [file, fs.readFileSync(file, 'utf8')]),
  );
}

main(async args => {
  const { values } = parseArgs({ args, options: { ci: { type: 'boolean' } } });
  const { reports, problems } = extractReports(pluginDirs());
  reports.set(
    fromRoot('plugins/data-refresh-cli/cli-report.md'),
    reportOnCli(),
  );

  const stored = readReports();
  for (const file of new Set([...reports.keys(), ...stored.keys()])) {
    const report = reports.get(file);
    const options = { ...(await prettier.resolveConfig(file)), filepath: file };
    const text = report && (await prettier.format(report, options));
    if (text === stored.get(file)) {
      continue;
    }
    const name = path.relative(rootDir, file);
    if (values.ci) {
      problems.push(
        `${name} is out of date. Run \`npm run yarn -- build:api-reports\`.`,
      );
    } else if (text) {
      fs.writeFileSync(file, text);
      console.log(`Wrote ${name}`);
    } else {
      fs.rmSync(file);
      console.log(`Removed ${name}`);
    }
  }
  if (problems.length > 0) {
    throw new PlainError(problems.join('\n'));
  }
  return 0;
});
