import type { DataRefreshClient } from 'backstage-plugin-data-refresh-common';
import { printable } from './output/printable';
import { connect } from './portal/connect';

/** What the command needs of its process. */
export interface Host {
  env: NodeJS.ProcessEnv;
  stdout: { write(text: string): unknown };
  stderr: { write(text: string): unknown; isTTY?: boolean; columns?: number };
}

/** One invocation: its portal, its output and how it ends. */
export class Session {
  json = false;
  exitCode = 0;

  constructor(readonly host: Host) {}

  connect(timeoutMs = 60_000): DataRefreshClient {
    return connect(this.host.env, timeoutMs);
  }

  /** Prints `value` for scripts, or `text` for people. */
  print(value: unknown, text: string): void {
    const output = this.json ? JSON.stringify(value, null, 2) : printable(text);
    if (output) {
      this.host.stdout.write(`${output}\n`);
    }
  }

  /** Says something beside the result, on standard error. */
  note(text: string): void {
    this.host.stderr.write(`${printable(text)}\n`);
  }

  failIf(failed: boolean): void {
    this.exitCode ||= Number(failed);
  }
}
