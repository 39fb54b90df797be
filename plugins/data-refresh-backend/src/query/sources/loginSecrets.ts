type Login = Partial<
  Record<'password' | 'user' | 'host' | 'database', string | null>
>;

/** What to remove from a database's messages. The password counts both as typed and as decoded. */
export function loginSecrets(
  { url, ssl }: { url: string; ssl?: boolean | { key?: string } },
  { password, user, host, database }: Login,
): string[] {
  const key = typeof ssl === 'object' ? ssl.key : undefined;
  return [url, new URL(url).password, password, user, host, database, key]
    .map(secret => secret ?? '')
    .filter(Boolean);
}
