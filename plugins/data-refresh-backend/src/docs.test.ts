import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mockServices, startTestBackend } from '@backstage/backend-test-utils';
import { createDefinitionParser } from 'backstage-plugin-data-refresh-common/internal';
import {
  dataRefreshSourcesExtensionPoint,
  dataRefreshStorageExtensionPoint,
} from 'backstage-plugin-data-refresh-node';
import { parse } from 'yaml';
import { sql } from './__testUtils__/entities';
import {
  createNotificationsChannelType,
  emailChannelType,
  pagerDutyChannelType,
  slackChannelType,
  teamsChannelType,
  webhookChannelType,
} from './alerting/channels';
import { readSettings } from './platform/config/readSettings';
import { parseTarget } from './catalog/problemsWithConfig';
import { Channels } from './alerting/routing/Channels';
import { createSelfSourceType } from './api/self/createSelfSourceType';
import { readProjects } from './discovery/Project';
import { builtInSourceTypes } from './query/sources/builtInSourceTypes';
import { readSources } from './query/sources/readSources';

const ROOT = join(__dirname, '../../..');
const read = path => readFileSync(join(ROOT, path), 'utf8');
const pages = readdirSync(join(ROOT, 'docs')).filter(name =>
  name.endsWith('.md'),
);

/** The top-level keys of examples that are for Backstage or another program. */
const NOT_OURS = [
  'app',
  'aws',
  'backend',
  'metadata',
  'transport',
  'jobs',
  'steps',
];

/** A likely value for an environment variable. */
function valueOf(name) {
  if (name === 'SNOWFLAKE_PRIVATE_KEY') {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    return JSON.stringify(privateKey.export({ type: 'pkcs8', format: 'pem' }));
  }
  if (name === 'BIGQUERY_KEY') {
    return '{ type: service_account, client_email: a, private_key: a }';
  }
  if (name === 'SMTP_URL') {
    return 'smtp://mail.example.com';
  }
  if (/^(SLACK|TEAMS|HOOK|AIRFLOW|SUPERSET)_URL$/.test(name)) {
    return 'https://hooks.example.com/1';
  }
  return name.endsWith('_URL')
    ? 'postgres://reader@db.example.com/shop'
    : 'a'.repeat(32);
}

/** Puts a fragment back where it belongs, in the config or in a definition. */
function place(yaml) {
  if (Array.isArray(yaml)) {
    return { refresh: { checks: yaml } };
  }
  if (yaml.dataRefresh || yaml.spec?.refresh) {
    return { config: yaml.dataRefresh, refresh: yaml.spec?.refresh };
  }
  if (Object.values(yaml).every(value => value?.allowedLocations)) {
    return { config: { sources: yaml } };
  }
  return Object.keys(yaml).some(key => NOT_OURS.includes(key))
    ? {}
    : { refresh: yaml };
}

const examples = ['README.md', ...pages.map(name => `docs/${name}`)].flatMap(
  page =>
    [...read(page).matchAll(/^ *```ya?ml\n(.*?)^ *```/gms)].map(
      ([, text], index) => ({
        page,
        number: index + 1,
        ...place(
          parse(text.replace(/\$\{(\w+)\}/g, (_, name) => valueOf(name))),
        ),
      }),
    ),
);

describe('the manual', () => {
  const moduleTypes = [];
  const add = type => moduleTypes.push(type);
  beforeAll(async () => {
    const backend = await startTestBackend({
      extensionPoints: [
        [
          dataRefreshSourcesExtensionPoint,
          { addWatchedToolType: add, addQuerySourceType: add },
        ],
        [dataRefreshStorageExtensionPoint, {}],
      ],
      features: readdirSync(join(ROOT, 'plugins'))
        .filter(name => name.startsWith('data-refresh-backend-module-'))
        .map(name => require(join(ROOT, 'plugins', name, 'src')).default),
    });
    await backend.stop();
  }, 60_000);

  /** Reads the config as start-up does, and gives its sources. */
  function load(dataRefresh = {}) {
    const byType = types => new Map(types.map(each => [each.type, each]));
    const settings = readSettings(
      mockServices.rootConfig({ data: { dataRefresh } }),
    );
    const channels = Channels.fromSettings(
      settings,
      byType([
        createNotificationsChannelType({}),
        emailChannelType,
        pagerDutyChannelType,
        slackChannelType,
        teamsChannelType,
        webhookChannelType,
      ]),
    );
    const sources = readSources(
      settings,
      byType([
        ...builtInSourceTypes(settings, mockServices.urlReader.mock()),
        createSelfSourceType({}),
        ...moduleTypes,
      ]),
      settings.gateway?.name,
    );
    const logger = mockServices.logger.mock();
    const projects = readProjects({ settings, sources, channels, logger });
    // An example need not repeat the sources that its projects name.
    expect(
      [...projects.mistaken.values()]
        .flat()
        .filter(({ message }) => !message.startsWith('Unknown source')),
    ).toEqual([]);
    expect([...sources.mistakes.values()]).toEqual([]);
    return sources;
  }

  it.each(examples.filter(each => each.config))(
    'has valid config in $page, example $number',
    ({ config }) => {
      expect(() => load(config)).not.toThrow();
    },
  );

  it.each(examples.filter(each => each.refresh))(
    'has a valid definition in $page, example $number',
    ({ page, refresh }) => {
      const { problems = [], definition } = createDefinitionParser({
        namespace: 'default',
        timezone: 'UTC',
      })(
        refresh.source || refresh.claims
          ? refresh
          : { source: 'warehouse', ...sql('select 1'), ...refresh },
      );
      const sources = load(
        examples.find(each => each.page === page && each.config)?.config,
      );
      expect(problems).toEqual([]);
      expect(parseTarget(sources, definition).problems ?? []).toEqual([]);
    },
  );

  it('has every page in its TechDocs navigation', () => {
    expect(read('mkdocs.yml').match(/[\w-]+\.md/g)).toEqual(
      expect.arrayContaining(pages),
    );
  });
});
