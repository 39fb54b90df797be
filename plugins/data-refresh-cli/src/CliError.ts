/** A failure whose message says what to do next. */
export class CliError extends Error {}
