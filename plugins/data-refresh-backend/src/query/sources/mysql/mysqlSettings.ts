import { databaseSchema, parseDatabaseUrl } from '../databaseSettings';

export const mysqlSettingsSchema = databaseSchema(problemWith);

interface Login {
  host: string;
  port: number;
  user: string;
  password: string;
  database: string;
}

export function toLogin(text: string): Login {
  const url = new URL(text);
  return {
    host: url.hostname.replace(/^\[|]$/g, ''),
    port: Number(url.port || 3306),
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    database: decodeURIComponent(url.pathname.slice(1)),
  };
}

function problemWith(text: string): string | undefined {
  const url = parseDatabaseUrl(text);
  if (!url || !/^(mysql|mariadb):$/.test(url.protocol)) {
    return 'Expected mysql://user:password@host:3306/database, with special characters percent-encoded';
  }
  if (!url.username) {
    return 'The URL names no user';
  }
  // Ignoring "?ssl-mode=REQUIRED" would connect without TLS.
  if (url.search) {
    return 'The URL takes no options after "?". Turn on TLS with the ssl setting';
  }
  return undefined;
}
