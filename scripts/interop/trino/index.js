const { pbkdf2Sync, randomBytes } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { findFreePort } = require('../../lib/ports');
const { secret, withServer } = require('../withServer');
const { installTrino, trinoDir, whatTrinoNeeds } = require('./install');

/** Trino loads every plugin that it finds, and the other forty take a minute. */
const PLUGINS = ['memory', 'password-authenticators', 'tpch'];
const ITERATIONS = 1000;

/** @param {Record<string, string | number | boolean>} values */
const properties = values =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');

/** @param {string} password */
function hash(password) {
  const salt = randomBytes(16);
  const key = pbkdf2Sync(password, salt, ITERATIONS, 64, 'sha1');
  return [ITERATIONS, salt.toString('hex'), key.toString('hex')].join(':');
}

/**
 * @param {import('../withServer').Place} place
 * @param {{ securePort: number, password: string, tokenKey: string }} access
 */
function configure({ home, port, url }, { securePort, password, tokenKey }) {
  const files = {
    'config.properties': properties({
      'node.environment': 'test',
      'node.bind-ip': '127.0.0.1',
      'node.internal-address': '127.0.0.1',
      'discovery.uri': url,
      'web-ui.enabled': false,
      'internal-communication.shared-secret': secret(),
      'http-server.log.enabled': false,
      'http-server.http.port': port,
      'http-server.https.enabled': true,
      'http-server.https.port': securePort,
      'http-server.https.keystore.path': 'etc/keys.p12',
      'http-server.https.keystore.key': password,
      'http-server.authentication.type': 'PASSWORD,JWT',
      'http-server.authentication.jwt.key-file': 'etc/token.key',
      'http-server.authentication.allow-insecure-over-http': true,
    }),
    'password-authenticator.properties': properties({
      'password-authenticator.name': 'file',
      'file.password-file': 'etc/passwords',
    }),
    passwords: `portal:${hash(password)}\n`,
    'token.key': Buffer.from(tokenKey).toString('base64'),
    'catalog/memory.properties': properties({ 'connector.name': 'memory' }),
    'catalog/tpch.properties': properties({ 'connector.name': 'tpch' }),
  };
  fs.mkdirSync(path.join(home, 'etc/catalog'), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    fs.writeFileSync(path.join(home, 'etc', name), text);
  }
  fs.mkdirSync(path.join(home, 'plugin'));
  for (const name of PLUGINS) {
    fs.symlinkSync(
      path.join(trinoDir, 'plugin', name),
      path.join(home, 'plugin', name),
    );
  }
}

/**
 * Runs `body` beside a throw-away Trino. Over HTTP it takes any user name, and
 * over HTTPS the password of `portal` or a signed token.
 *
 * @template T
 * @param {(env: Record<string, string>) => Promise<T>} body
 */
async function withTrino(body) {
  const securePort = await findFreePort();
  const [password, tokenKey] = [secret(), secret()];
  const keys = ['-keystore', 'etc/keys.p12', '-storepass', password];
  return withServer(
    'Trino',
    place => {
      configure(place, { securePort, password, tokenKey });
      return {
        env: {},
        setUp: [
          '-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1',
          '-exportcert -rfc -file ca.pem',
        ].map(command => ['keytool', ...command.split(' '), ...keys]),
        servers: [
          [
            'java',
            '-Xmx2G',
            '-XX:+UseG1GC',
            '-Djdk.attach.allowAttachSelf=true',
            '-Dconfig=etc/config.properties',
            `--class-path=${trinoDir}/lib/*`,
            'io.trino.server.TrinoServer',
          ],
        ],
        readyPath: '/v1/info',
        isReady: async response => !(await response.json()).starting,
      };
    },
    ({ home, url }) =>
      body({
        TRINO_URL: url,
        TRINO_SECURE_URL: `https://127.0.0.1:${securePort}`,
        TRINO_CA: fs.readFileSync(path.join(home, 'ca.pem'), 'utf8'),
        TRINO_PASSWORD: password,
        TRINO_TOKEN_KEY: tokenKey,
      }),
  );
}

/** @type {import('../../testInterop').Part} */
const trino = {
  name: 'trino',
  install: installTrino,
  needs: whatTrinoNeeds,
  needsPostgres: true,
  serve: (_, test) => withTrino(test),
};

module.exports = { trino, withTrino };
