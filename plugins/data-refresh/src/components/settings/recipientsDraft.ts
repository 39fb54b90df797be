import {
  OWNER,
  parseWithProblems,
  routesSchema,
  type Parsed,
} from 'backstage-plugin-data-refresh-common/internal';

/** Who is told, being edited. */
export interface RecipientsDraft {
  /** The owner and channels, which are ticked. */
  ticked: string[];
  /** Groups, users and addresses, which are typed. */
  typed: string;
}

function isTicked(route: string): boolean {
  return route === OWNER || route.startsWith('channel:');
}

export function recipientsDraftOf(routes: string[]): RecipientsDraft {
  return {
    ticked: routes.filter(isTicked),
    typed: routes
      .filter(route => !isTicked(route))
      .map(route => route.replace(/^email:/, ''))
      .join(', '),
  };
}

/** The routes that a draft stands for. Names without a namespace get `namespace`. */
export function routesOf(
  { ticked, typed }: RecipientsDraft,
  namespace: string,
): Parsed<string[]> {
  const words = [...ticked, ...typed.split(/[\s,;]+/).filter(Boolean)];
  return parseWithProblems(routesSchema(namespace), words, []);
}
