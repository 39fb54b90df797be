import { ToolError } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

/** Gives a field's value with a warning, or without one. It is the same value if nothing is to change. */
export type WithWarning = (
  value: string | null,
  warning: string | undefined,
) => string | null;

const BANNER_MARK = '/* Data Refresh adds and removes the next rule. */';
/** The mark and its rule, in any layout. */
const BANNER =
  /\n?\/\* Data Refresh adds and removes the next rule\. \*\/(\s*\.grid-container::before\s*\{[^{}]*\})?/g;
const BANNER_STYLE =
  'display: block; margin-bottom: 16px; padding: 12px 16px; border: 1px solid #d48806; border-radius: 4px; background: #fffbe6; color: #3d2b00;';

function toCssString(text: string): string {
  const escaped = text.replace(
    /[^\w .,:/?=%'-]/gu,
    character => `\\${character.codePointAt(0)!.toString(16)} `,
  );
  return `"${escaped}"`;
}

/** A dashboard has no field for a warning, so a rule in its CSS draws one above its charts. */
export const cssWithWarning: WithWarning = (css, warning) => {
  const banner =
    warning &&
    `${BANNER_MARK}\n.grid-container::before { content: ${toCssString(warning)}; ${BANNER_STYLE} }`;
  const found = css?.match(BANNER) ?? [];
  if (found.map(each => each.trim()).join() === (banner ?? '')) {
    return css;
  }
  const own = css?.replace(BANNER, '');
  // At the end, since an `@import` has to come first.
  return [own, banner].filter(Boolean).join('\n');
};

/** Holds the warning as it was written, which tells it from what a person wrote beside it. */
const WRITTEN = 'data_refresh_warning';

const extraSchema = z.looseObject({
  warning_markdown: z.string().nullish(),
  [WRITTEN]: z.string().optional(),
});

function parseExtra(
  json: string | null,
): z.infer<typeof extraSchema> | undefined {
  try {
    const extra = JSON.parse(json?.trim() || '{}');
    return extraSchema.safeParse(extra).success ? extra : undefined;
  } catch {
    return undefined;
  }
}

/** Superset's own warning on a dataset is `warning_markdown`, in the JSON of its `extra`. */
export const extraWithWarning: WithWarning = (json, warning) => {
  const extra = parseExtra(json);
  if (!extra && warning) {
    throw new ToolError('refused', "A dataset's Extra is not a JSON object");
  }
  const { [WRITTEN]: written, ...others } = extra ?? {};
  const shown = others.warning_markdown ?? '';
  if (written === warning && shown.includes(warning ?? '')) {
    return json;
  }
  const own =
    written && shown.includes(`${written}\n\n`)
      ? shown.replace(`${written}\n\n`, '')
      : shown.replace(written ?? '', '');
  const next = JSON.stringify(
    {
      ...others,
      warning_markdown:
        [warning, own].filter(each => each?.trim()).join('\n\n') || undefined,
      [WRITTEN]: warning,
    },
    null,
    2,
  );
  return next === '{}' ? null : next;
};
