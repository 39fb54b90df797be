import type { LoggerService } from '@backstage/backend-plugin-api';

/** Work that nobody waits for, of which only one piece with each name runs at a time. */
export class BackgroundWork {
  private readonly running = new Map<string, Promise<void>>();

  constructor(private readonly logger: LoggerService) {}

  /** The name completes "Could not …" in the log. */
  start(name: string, work: () => Promise<void>): void {
    if (!this.running.has(name)) {
      const done = work()
        .catch(error => this.logger.error(`Could not ${name}`, error))
        .finally(() => this.running.delete(name));
      this.running.set(name, done);
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.running.values());
  }
}
