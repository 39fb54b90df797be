const fs = require('node:fs');
const path = require('node:path');
const { PlainError, interrupted } = require('../lib/main');
const { run } = require('../lib/run');
const { swap } = require('./manual');

const LOG_LINES_SHOWN = 30;

/** A portal outside this checkout, and a terminal in its root. */
class Portal {
  /**
   * @param {string} dir
   * @param {NodeJS.ProcessEnv} env
   */
  constructor(dir, env) {
    this.dir = dir;
    this.env = env;
  }

  /**
   * Makes it a copy of a portal without the plugin. Compiled dependencies are kept.
   *
   * @param {string} original
   */
  reset(original) {
    for (const name of [
      'vendor',
      'dist-types',
      'packages/app/dist',
      'packages/app/src',
    ]) {
      fs.rmSync(this.path(name), { recursive: true, force: true });
    }
    fs.cpSync(original, this.dir, { recursive: true });
  }

  /** @param {string} file */
  path(file) {
    return path.join(this.dir, file);
  }

  /** @param {string} file */
  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  /**
   * @param {string} file
   * @param {string} text
   */
  write(file, text) {
    fs.writeFileSync(this.path(file), text);
  }

  /**
   * @param {string} file
   * @param {(text: string) => string} change
   */
  edit(file, change) {
    this.write(file, change(this.read(file)));
  }

  /**
   * Puts text in front of a part that the file must have.
   *
   * @param {string} file
   * @param {string} part
   * @param {string} addition
   */
  insertBefore(file, part, addition) {
    this.edit(file, text => swap(text, part, addition + part));
  }

  /** @param {string} file */
  tail(file) {
    return this.read(file).split('\n').slice(-LOG_LINES_SHOWN).join('\n');
  }

  /**
   * Runs shell commands, and returns their output.
   *
   * @param {string} script
   */
  async sh(script) {
    console.log(script.trim().replace(/^/gm, '  $ '));
    const log = fs.openSync(this.path('command.log'), 'w');
    const code = await run('sh', ['-ec', script], {
      cwd: this.dir,
      env: this.env,
      stdio: ['ignore', log, log],
    }).finally(() => fs.closeSync(log));
    interrupted.throwIfAborted();
    if (code !== 0) {
      throw new PlainError(`${this.tail('command.log')}\nExit code ${code}`);
    }
    return this.read('command.log');
  }

  /**
   * Runs `body` beside a server, whose last output is shown if `body` fails.
   *
   * @param {string} command
   * @param {string[]} args
   * @param {(exited: AbortSignal) => Promise<void>} body
   */
  async beside(command, args, body) {
    const logName = `${command}.log`;
    const log = fs.openSync(this.path(logName), 'w');
    const finished = new AbortController();
    const exited = new AbortController();
    const exit = run(command, args, {
      cwd: this.dir,
      env: this.env,
      stdio: ['ignore', log, log],
      stopOn: finished.signal,
    }).finally(() => exited.abort());
    const outcome = body(exited.signal).finally(() => finished.abort());
    await Promise.allSettled([exit, outcome]);
    fs.closeSync(log);
    await Promise.all([exit, outcome]).catch(error => {
      console.error(this.tail(logName));
      throw error;
    });
  }
}

module.exports = { Portal };
