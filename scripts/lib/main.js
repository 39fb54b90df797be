/** A failure whose message says it all, so no stack trace is shown. */
class PlainError extends Error {}

const interruption = new AbortController();

/** Aborted by Ctrl-C, SIGTERM or the closing of the terminal. */
const interrupted = interruption.signal;

/**
 * Runs a script's body and exits with the code that it returns. A signal does
 * not end the script at once, so that its `finally` blocks can clean up.
 *
 * @param {(args: string[]) => Promise<number>} body
 */
async function main(body) {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => interruption.abort());
  }
  try {
    process.exitCode = await body(process.argv.slice(2));
  } catch (error) {
    if (!interrupted.aborted) {
      console.error(error instanceof PlainError ? `\n${error.message}` : error);
    }
    process.exitCode = interrupted.aborted ? 130 : 1;
  }
}

module.exports = { PlainError, interrupted, main };
