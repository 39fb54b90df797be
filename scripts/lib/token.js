const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { dataDir } = require('./paths');

/** Where scripts/app-config.token.yaml reads it from. */
const tokenFile = path.join(dataDir, 'token');

/** Writes the example portal's service token, unless an earlier start has. */
function ensureToken() {
  if (!fs.existsSync(tokenFile) || fs.statSync(tokenFile).size === 0) {
    fs.mkdirSync(path.dirname(tokenFile), { recursive: true });
    fs.writeFileSync(tokenFile, randomBytes(32).toString('hex'), {
      mode: 0o600,
    });
  }
  fs.chmodSync(tokenFile, 0o600);
}

module.exports = { ensureToken, tokenFile };
