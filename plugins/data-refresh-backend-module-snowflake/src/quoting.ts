/** A name that Snowflake would accept without quotes, and store in upper case. */
const PLAIN = /^[a-z_][\w$]*$/i;

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteText(text: string): string {
  return `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;
}

/** How Snowflake stores a name that its author wrote without quotes. */
export function foldName(name: string): string {
  return PLAIN.test(name) ? name.toUpperCase() : name;
}
