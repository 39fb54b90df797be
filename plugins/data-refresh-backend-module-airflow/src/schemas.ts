import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

export const settingsSchema = z.strictObject({
  url: toolUrlSchema,
  username: z.string().min(1),
  password: z.string().min(1),
});

export type AirflowSettings = z.infer<typeof settingsSchema>;

export const targetSchema = z.strictObject({
  // Airflow's own rule for ids, which also keeps out `~`, its word for every DAG.
  dag: z
    .string()
    .max(250)
    .regex(
      /^(?!\.+$)[\p{L}\p{N}_.-]+$/u,
      'Expected a DAG id: letters, digits, dots, dashes and underscores',
    ),
});

export type AirflowTarget = z.infer<typeof targetSchema>;
