import type { Context } from '../platform/Context';
import type { Channels } from './routing/Channels';

/** The context of code that needs the configured channels. */
export type AlertContext = Context & { channels: Channels };
