const fs = require('node:fs');
const path = require('node:path');
const {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} = require('@microsoft/api-extractor');
const { fromRoot, rootDir } = require('../lib/paths');
const { readManifest } = require('../lib/workspaces');
const { sortInferredTypes } = require('./sortInferredTypes');

const TYPES_DIR = fromRoot('dist-types');

/**
 * The entry points that only our own code loads, by the role of their package.
 * Every other entry point is public.
 *
 * @type {Record<string, RegExp>}
 */
const INTERNAL_ENTRIES = {
  'backend-plugin': /^(worker|dbt-reader|.+-driver)$/,
  'backend-plugin-module': /^driver$/,
  'common-library': /^internal$/,
};

/**
 * @typedef {object} Entry
 * @property {string} dir Its package's folder
 * @property {string} report The path of its report
 * @property {ExtractorConfig} config
 */

/**
 * @param {string} dir
 * @param {string} source The entry point's file in the package
 * @param {string} reportFileName
 */
function configure(dir, source, reportFileName) {
  const typesDir = path.join(TYPES_DIR, path.relative(rootDir, dir));
  const mainEntryPointFilePath = path.join(
    typesDir,
    source.replace(/\.tsx?$/, '.d.ts'),
  );
  const { None, Warning } = ExtractorLogLevel;
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: path.join(dir, 'package.json'),
    configObject: {
      projectFolder: rootDir,
      mainEntryPointFilePath,
      compiler: {
        overrideTsconfig: {
          extends: fromRoot('tsconfig.json'),
          compilerOptions: { types: ['node', 'jest'] },
          include: [mainEntryPointFilePath],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName,
        reportFolder: typesDir,
        reportTempFolder: typesDir,
      },
      newlineKind: 'lf',
      messages: {
        compilerMessageReporting: { default: { logLevel: Warning } },
        tsdocMessageReporting: { default: { logLevel: Warning } },
        extractorMessageReporting: {
          default: { logLevel: Warning },
          'ae-undocumented': { logLevel: None },
          // In this checkout, one package imports another as source.
          'ae-wrong-input-file-type': { logLevel: None },
        },
      },
    },
  });
}

/**
 * @param {string} dir
 * @returns {Entry[]}
 */
function publicEntries(dir) {
  const { exports = {}, backstage } = readManifest(dir);
  return Object.entries(exports)
    .map(([mount, source]) => [mount.slice('./'.length), source])
    .filter(([name]) => name !== 'package.json')
    .filter(([name]) => !INTERNAL_ENTRIES[backstage.role]?.test(name))
    .map(([name, source]) => {
      const file = `report${name && `-${name}`}.api.md`;
      const config = configure(dir, source, file);
      return { dir, report: path.join(dir, file), config };
    });
}

/**
 * @param {Entry} entry
 * @param {CompilerState} compilerState
 */
function extract(entry, compilerState) {
  /** @type {import('@microsoft/api-extractor').ExtractorMessage[]} */
  const messages = [];
  Extractor.invoke(entry.config, {
    compilerState,
    localBuild: true,
    messageCallback(message) {
      message.handled = true;
      if (
        message.category !== 'console' &&
        message.logLevel !== ExtractorLogLevel.None
      ) {
        messages.push(message);
      }
    },
  });
  const { reportTempFolder, reportConfigs } = entry.config;
  const file = path.join(reportTempFolder, reportConfigs[0].fileName);
  const text = sortInferredTypes(fs.readFileSync(file, 'utf8'));
  return { ...entry, text, messages };
}

/**
 * Whether an entry point may use a name that it does not export. That is so if
 * another entry point of the package exports it. It is also so for the schemas
 * behind the HTTP API's types, whose fields are in the OpenAPI document.
 *
 * @param {string} name
 * @param {string} packageReports
 */
function mayStayUnexported(name, packageReports) {
  return new RegExp(
    `^export (abstract )?\\w+ ${name}\\b|z\\.\\w+<typeof ${name}>`,
    'm',
  ).test(packageReports);
}

/**
 * The text of a report for each public entry point, by the report's path, and
 * what is wrong with those APIs, such as an export without a release tag.
 *
 * @param {string[]} dirs The packages' folders
 */
function extractReports(dirs) {
  const entries = dirs.flatMap(publicEntries);
  // One program for all, as loading Backstage's types is most of the work.
  const compilerState = CompilerState.create(entries[0].config, {
    additionalEntryPoints: entries.map(
      ({ config }) => config.mainEntryPointFilePath,
    ),
  });
  const results = entries.map(entry => extract(entry, compilerState));

  const problems = results.flatMap(({ dir, messages }) => {
    const packageReports = results
      .flatMap(result => (result.dir === dir ? result.text : []))
      .join('\n');
    return messages
      .filter(
        ({ messageId, text }) =>
          messageId !== 'ae-forgotten-export' ||
          !mayStayUnexported(text.split('"')[1], packageReports),
      )
      .map(message => message.formatMessageWithLocation(rootDir));
  });
  const reports = new Map(results.map(({ report, text }) => [report, text]));
  return { reports, problems };
}

module.exports = { extractReports };
