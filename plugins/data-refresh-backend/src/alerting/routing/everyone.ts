/** The route of a broadcast through Backstage's notifications. No definition can name it. */
export const EVERYONE = 'everyone';
