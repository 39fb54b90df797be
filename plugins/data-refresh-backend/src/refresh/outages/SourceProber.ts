import type { DatasetQuery } from 'backstage-plugin-data-refresh-node';
import { sortBy } from 'lodash';
import { SECOND } from '../../platform/time';
import { ask } from '../../query/engine/ask';
import { probesOf, type QueriedSource } from '../../query/sources/Source';
import type { JobTools } from '../runner/Work';
import type { SourceContext } from '../SourceContext';
import {
  claimProbe,
  getProbe,
  isTimeFor,
  isWorthProbing,
  saveProbe,
  type Answer,
} from './probes';
import { findWaiting, retryWaiting, type Waiting } from './waiting';

/** These three add up to well under a minute, which leaves time for the retries themselves. */
export const LOOK_EVERY = 5 * SECOND;
const PAUSE = 10 * SECOND;
const TIMEOUT = 20 * SECOND;

/** Probes the sources that something is waiting for, and retries all of that when one answers. */
export class SourceProber {
  private readonly stopping = new AbortController();
  private readonly probing = new Map<string, Promise<void>>();
  private looking?: Promise<void>;
  /** The sources whose credentials may be new or have just worked: all at the start, and then each with a good run. */
  private readonly mayBeMended: Set<string>;
  /** The query of each source that last went unanswered. */
  private readonly unanswered = new Map<string, string>();

  constructor(
    private readonly context: SourceContext,
    private readonly tools: Pick<JobTools, 'engine' | 'scratch'>,
  ) {
    this.mayBeMended = new Set(context.sources.keys());
    context.changes.on('runEnded', ({ status, source }) => {
      if (status === 'succeeded') {
        this.mayBeMended.add(source);
      } else if (status === 'failed') {
        this.mayBeMended.delete(source);
      }
    });
  }

  /** Starts the probes that are due, without waiting for any source. */
  wake(): void {
    this.looking ??= this.look()
      .catch(error => this.warn(error))
      .finally(() => (this.looking = undefined));
  }

  async idle(): Promise<void> {
    await this.looking;
    await Promise.all(this.probing.values());
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.idle();
  }

  private warn(error: unknown): void {
    if (!this.stopping.signal.aborted) {
      this.context.logger.warn(`Could not probe a source: ${error}`);
    }
  }

  private async look(): Promise<void> {
    this.stopping.signal.throwIfAborted();
    const all = await findWaiting(this.context);
    for (const [name, waiting] of Map.groupBy(all, each => each.source)) {
      const source = this.context.sources.get(name);
      if (
        source?.kind === 'queried' &&
        source.local &&
        !this.probing.has(name)
      ) {
        this.probing.set(
          name,
          this.probe(source, waiting)
            .catch(error => this.warn(error))
            .finally(() => this.probing.delete(name)),
        );
      }
    }
  }

  private async probe(source: QueriedSource, known: Waiting[]): Promise<void> {
    const { db, clock } = this.context;
    const { name } = source;
    const last = await getProbe(db, name);
    const isDue =
      isTimeFor(last, clock()) &&
      isWorthProbing(known, last, this.mayBeMended.has(name));
    if (!isDue || !(await claimProbe(db, last, clock()))) {
      return;
    }
    this.mayBeMended.delete(name);
    const answer = await this.answerOf(source);
    const probedAt = clock();
    if (answer === 'answered') {
      // If no probe saw the source down, the query itself may be at fault, so it gets only one retry.
      const wasDown = last.answer !== 'answered';
      const waiting = (await findWaiting(this.context)).filter(
        each => each.source === name && (wasDown || !each.retried),
      );
      await retryWaiting(this.context, waiting, wasDown);
    }
    const nextAt = probedAt + PAUSE;
    await saveProbe(db, { source: name, answer, probedAt, nextAt });
  }

  /** Begins with the query that last went unanswered, so that a source that is still down costs one attempt. */
  private async answerOf(source: QueriedSource): Promise<Answer> {
    const last = this.unanswered.get(source.name);
    for (const query of sortBy(probesOf(source), ({ name }) => name !== last)) {
      const answer = await this.answerTo(source, query);
      if (answer !== 'answered') {
        this.unanswered.set(source.name, query.name);
        return answer;
      }
    }
    return 'answered';
  }

  private async answerTo(
    source: QueriedSource,
    query: DatasetQuery,
  ): Promise<Answer> {
    const { engine, scratch } = this.tools;
    const result = await scratch.use(directory =>
      ask(
        engine,
        directory,
        { source, datasets: [query] },
        { timeoutMs: TIMEOUT, stopped: this.stopping.signal },
      ),
    );
    const failure = result.ok ? '' : result.failure.class;
    if (failure === 'connection_auth') {
      return 'refused';
    }
    return /^(connection|ssl)_/.test(failure) ? 'none' : 'answered';
  }
}
