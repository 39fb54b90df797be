import {
  createToolHttp,
  ToolError,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import type { Context } from '../../platform/Context';
import { HOUR, MINUTE, MinuteCount, Wait } from '../../platform/time';
import type { WatchedSource } from '../../query/sources/Source';

/** A call to a tool has failed. `shared` means that it would fail for every target. */
export class ToolFault extends Error {
  readonly kind: ToolError['kind'];

  constructor(
    error: ToolError,
    readonly shared: boolean,
  ) {
    super(error.message);
    this.kind = error.kind;
  }
}

/** For `catch`: returns a fault, and throws any other error again. */
export function keepFault(thrown: unknown): ToolFault {
  if (thrown instanceof ToolFault) {
    return thrown;
  }
  throw thrown;
}

// By name, as a module may bring its own copy of the class.
function toToolError(error: unknown): ToolError {
  return (error as Error | undefined)?.name === 'ToolError'
    ? (error as ToolError)
    : new ToolError('malformed', 'Its reply could not be understood.');
}

/** One sign-in to a tool and one rate budget, shared by all of a source's dashboards. */
export class ToolConnection {
  private session?: Promise<ToolSession<unknown>>;
  /** During the pause no request is made, and every call fails at once with `pausedBy`. */
  private readonly pause: Wait;
  private pausedBy?: ToolFault;
  private readonly requests: MinuteCount;

  constructor(
    context: Context,
    readonly source: WatchedSource,
    private readonly signal: AbortSignal,
  ) {
    this.requests = new MinuteCount(context.clock);
    this.pause = new Wait(context.clock);
  }

  get hasBudget(): boolean {
    return this.requests.value < this.source.requestsPerMinute;
  }

  /** Another replica has been the watcher meanwhile, and may have ended this session. */
  forgetSession(): void {
    this.session = undefined;
  }

  /** Rejects with a {@link ToolFault}. */
  async call<T>(
    use: (session: ToolSession<unknown>) => Promise<T>,
    signedInAnew = false,
  ): Promise<T> {
    if (!this.pause.isOver) {
      throw this.pausedBy;
    }
    const pending = (this.session ??= this.signIn());
    const session = await pending;
    try {
      return await use(session);
    } catch (thrown) {
      const error = toToolError(thrown);
      if (error.kind === 'unauthorized' && !signedInAnew) {
        // Of several calls that meet the same expiry, only the first signs in.
        this.session = this.session === pending ? undefined : this.session;
        return this.call(use, true);
      }
      const whole =
        error.kind === 'rate_limited' ||
        error.kind === 'unauthorized' ||
        error.options.retryAfterMs !== undefined;
      throw whole
        ? this.pauseFor(error)
        : new ToolFault(error, error.kind === 'unreachable');
    }
  }

  private async signIn(): Promise<ToolSession<unknown>> {
    const { type, settings } = this.source;
    const onRequest = (): void => this.requests.add();
    try {
      return await type.signIn(
        settings,
        createToolHttp({ signal: this.signal, onRequest }),
      );
    } catch (thrown) {
      this.session = undefined;
      throw this.pauseFor(toToolError(thrown));
    }
  }

  private pauseFor(error: ToolError): ToolFault {
    // Asking a tool that is down can lock no account and spend no quota.
    const usual = error.kind === 'unreachable' ? MINUTE / 4 : MINUTE;
    this.pause.start(Math.min(error.options.retryAfterMs ?? usual, 6 * HOUR));
    this.pausedBy = new ToolFault(error, true);
    return this.pausedBy;
  }
}
