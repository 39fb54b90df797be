import { main } from '../main';

/** Runs the command in this process. Words are split at spaces, unless given as a list. */
export async function invoke(words, env = {}) {
  const result = { out: '', err: '' };
  const code = await main(Array.isArray(words) ? words : words.split(' '), {
    env,
    stdout: { write: text => (result.out += text) },
    stderr: { write: text => (result.err += text) },
  });
  return { ...result, code };
}
