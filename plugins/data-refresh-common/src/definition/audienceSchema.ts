import {
  makeValidator,
  parseEntityRef,
  stringifyEntityRef,
} from '@backstage/catalog-model';
import { z } from 'zod';
import { quote, unknownName } from './suggest';
import { refuse, text, wordsOf } from './typed';

/** In `readers`, anyone who can see the entity. */
export const EVERYONE = 'everyone';

const KINDS = ['group', 'user'];
const { isValidEntityName, isValidNamespace } = makeValidator();

export function readRef(
  word: string,
  defaultNamespace: string,
  context: z.RefinementCtx,
): string {
  const malformed = `${quote(word)} is not a group or user ref, such as group:sales.`;
  if (!/^([^:/]+:)?([^:/]+\/)?[^:/]+$/.test(word)) {
    return refuse(context, malformed);
  }
  const ref = parseEntityRef(word.toLowerCase(), {
    defaultKind: 'group',
    defaultNamespace,
  });
  if (!KINDS.includes(ref.kind)) {
    return refuse(context, unknownName('kind', ref.kind, KINDS));
  }
  return isValidEntityName(ref.name) && isValidNamespace(ref.namespace)
    ? stringifyEntityRef(ref)
    : refuse(context, malformed);
}

/** One group or user, as a full lower-case entity ref. */
export function entityRefSchema(namespace: string): z.ZodType<string> {
  return text.transform((word, context) => readRef(word, namespace, context));
}

/** Groups and users, given as full lower-case entity refs. */
export function entityRefsSchema(namespace: string): z.ZodType<string[]> {
  return wordsOf((word, context) =>
    word.toLowerCase() === EVERYONE
      ? refuse(context, 'Only readers can be everyone. Name groups or users.')
      : readRef(word, namespace, context),
  );
}

/** The same, or `everyone`. */
export function readersSchema(namespace: string): z.ZodType<string[]> {
  return wordsOf((word, context) =>
    word.toLowerCase() === EVERYONE
      ? EVERYONE
      : readRef(word, namespace, context),
  );
}
