const { PlainError, interrupted } = require('./main');
const { postExample } = require('./postExample');
const { tokenFile } = require('./token');
const { waitForOk } = require('./waitForOk');

/**
 * Announces a portal once it answers, and stays until it has stopped.
 *
 * @param {Promise<number>} exit The exit code of the portal's process
 * @param {{ appUrl: string, backendUrl: string, takesToken: boolean }} addresses
 */
async function serve(exit, { appUrl, backendUrl, takesToken }) {
  const exited = new AbortController();
  const announce = async () => {
    await waitForOk(
      `${backendUrl}/.backstage/health/v1/readiness`,
      exited.signal,
    );
    await waitForOk(appUrl, exited.signal);
    console.log(`\n  The portal is up at ${appUrl}  (Ctrl-C stops it)\n`);
    if (takesToken) {
      console.log(
        `  A token for MCP and the command line is in ${tokenFile}\n`,
      );
      await postExample(backendUrl, exited.signal);
    }
  };

  console.log('Starting the portal ...');
  interrupted.addEventListener('abort', () => console.log('\nStopping ...'));
  const [code] = await Promise.all([
    exit.finally(() => exited.abort()),
    // Rejects only when the portal exits first, which is reported below.
    announce().catch(() => {}),
  ]);
  if (code !== 0 && !interrupted.aborted) {
    throw new PlainError(
      `The portal stopped with exit code ${code}. The log above says why.`,
    );
  }
  return code;
}

module.exports = { serve };
