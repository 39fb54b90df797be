const fs = require('node:fs');
const { fromRoot } = require('./paths');
const { tokenFile } = require('./token');

/**
 * Posts the artifacts of the example's dbt project, as its build would. A repeat
 * changes nothing, and a portal without that project answers 404.
 *
 * @param {string} backendUrl
 * @param {AbortSignal} signal
 */
async function postExample(backendUrl, signal) {
  const url = `${backendUrl}/api/data-refresh/projects/roastery/artifacts`;
  const token = fs.readFileSync(tokenFile, 'utf8').trim();
  for (const name of ['run_results.json', 'manifest.json']) {
    const response = await fetch(url, {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}` },
      body: fs.readFileSync(fromRoot('examples/dbt/artifacts', name), 'utf8'),
      signal,
    });
    const reply = await response.text();
    if (!response.ok && response.status !== 404) {
      console.log(`The example's ${name} was refused: ${reply}`);
    }
  }
}

module.exports = { postExample };
