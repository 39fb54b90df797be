/**
 * The channel of Backstage's signals on which the backend says that something
 * has changed. Every client hears it, so the message says nothing more.
 */
export const SIGNAL_CHANNEL = 'data-refresh';
