import { createToolHttp } from 'backstage-plugin-data-refresh-node';
import { supersetToolType } from '../supersetToolType';

/** A session with a mock or a real Superset. */
export async function signIn(settings: object) {
  const session = await supersetToolType.signIn(
    supersetToolType.settingsSchema.parse(settings),
    createToolHttp({ signal: new AbortController().signal }),
  );
  return {
    discover: () => session.discover!(),
    show: (warnings: Record<string, string> = {}) =>
      session.showWarnings!(new Map(Object.entries(warnings))),
  };
}
