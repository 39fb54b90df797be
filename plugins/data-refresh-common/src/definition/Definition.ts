import { z } from 'zod';
import type { Schedule } from '../schedule/Schedule';
import { entityRefsSchema, readersSchema } from './audienceSchema';
import { durationSchema } from './durationSchema';
import { scheduleInputSchema } from './scheduleInputSchema';
import { DASHBOARD_STATES, type DashboardState } from './states';
import { quote } from './suggest';
import { listOf, mapping, oneOf } from './typed';

const MAX_DATASETS = 50;

export interface Dataset {
  name: string;
  sql: string;
  /** The columns that the dashboard reads. */
  keys: string[];
}

/** A valid `spec.refresh`, with defaults filled in and in canonical spelling. */
export interface Definition {
  source: string;
  schedule: Schedule;
  grace?: string;
  datasets: Dataset[];
  state: DashboardState;
  timeout?: string;
  readers: string[];
  operators: string[];
}

/** What a definition's defaults come from. */
export interface DefinitionContext {
  /** The entity's namespace. */
  namespace: string;
  timezone: string;
}

const text = z.string().trim().min(1, 'A value is required.');

const datasetSchema = mapping({
  name: text.regex(
    /^(\p{L}[\p{L}\p{N}_-]{0,62})?$/u,
    'Expected a letter and then letters, digits, _ or -, 63 at most.',
  ),
  sql: text,
  keys: listOf(text).default([]),
});

const datasetsSchema = listOf(datasetSchema).superRefine(
  (datasets, context) => {
    if (datasets.length === 0 || datasets.length > MAX_DATASETS) {
      context.addIssue(
        `Expected 1 to ${MAX_DATASETS} datasets. Found ${datasets.length}.`,
      );
      return;
    }
    // Datasets double as SQL tables, whose names ignore case.
    const names = datasets.map(({ name }) => name.toLowerCase());
    names.forEach((name, index) => {
      if (names.indexOf(name) < index) {
        context.addIssue({
          code: 'custom',
          path: [index, 'name'],
          message: `Another dataset is already named ${quote(name)}.`,
        });
      }
    });
  },
);

/** The schema of each key of `spec.refresh`. */
export function definitionKeys({ namespace, timezone }: DefinitionContext): {
  [Key in keyof Definition]-?: z.ZodType<Definition[Key]>;
} {
  return {
    source: text,
    schedule: scheduleInputSchema(timezone).default('manual'),
    grace: durationSchema('1s').optional(),
    datasets: datasetsSchema,
    state: oneOf('state', DASHBOARD_STATES).default('active'),
    timeout: durationSchema('1s').optional(),
    readers: readersSchema(namespace).default([]),
    operators: entityRefsSchema(namespace).default([]),
  };
}
