import type { Verdict } from 'backstage-plugin-data-refresh-common';
import type { z } from 'zod';

/**
 * A message, as plain text. A channel escapes it and cuts it to its own
 * limits.
 *
 * @public
 */
export interface AlertMessage {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  /**
   * - `alert`: an incident has opened, or has a new cause.
   * - `reminder`: it is still open, and not acknowledged.
   * - `recovery`: it has closed, because the data is good again.
   * - `closed`: it has closed for another reason, such as a pause.
   * - `unmonitored`: the dashboard has left the catalog, which ends its incident.
   * - `notice`: news that its recipient need not act on, such as a plan near its limit. One
   *   about someone else's incident upstream is followed by a `recovery` or `closed`.
   */
  type: 'alert' | 'reminder' | 'recovery' | 'closed' | 'unmonitored' | 'notice';
  /** The same for every message about one incident. */
  key: string;
  /** In ISO 8601. */
  createdAt: string;
  title: string;
  /** What is wrong, since when, and how old the served data is. */
  lines: string[];
  /** An absolute URL in the portal. */
  link: string;
  /** Further `http(s)` links, such as the runbook and the failed run in its own tool. */
  links?: { title: string; url: string }[];
  /** The dashboard, unless it is about several or none. */
  dashboard?: { entityRef: string; title: string; verdict: Verdict };
  /** Up to ten rows of a failed check. */
  evidence?: {
    columns: string[];
    rows: (string | null)[][];
    totalRows: number;
  };
}

/**
 * What a channel is given with each message.
 *
 * @public
 */
export interface DeliveryContext {
  /** The address or entity ref, for the channels that have several recipients. */
  recipient?: string;
  /** Aborts when the attempt has taken too long, or the backend is stopping. */
  signal: AbortSignal;
}

/**
 * A way to reach people or systems, such as `slack`.
 *
 * @public
 */
export interface AlertChannelType<TSettings = unknown> {
  /** The `type` that selects it under `dataRefresh.channels`. */
  type: string;
  /** Validates a channel's keys, apart from `type` and `allowedLocations`. */
  settingsSchema: z.ZodType<TSettings>;
  /** It groups incidents itself, so it gets a message for each and no digests. */
  groupsItself?: boolean;
  /** Makes one attempt. It is repeated, with back-off, if this rejects. */
  send(
    settings: TSettings,
    message: AlertMessage,
    context: DeliveryContext,
  ): Promise<void>;
}

/**
 * A failed attempt. Its message is stored and shown, so it must hold no secret
 * and nothing that the peer said. Of any other error, nothing is kept.
 *
 * @public
 */
export class DeliveryError extends Error {
  readonly name = 'DeliveryError';

  constructor(
    message: string,
    readonly options: {
      /** Another attempt would fail in the same way. */
      permanent?: boolean;
      /** How long the peer asked to be left alone. */
      retryAfterMs?: number;
    } = {},
  ) {
    super(message);
  }
}
