import { z } from 'zod';

export const findingSchema = z
  .object({
    area: z.enum([
      'source',
      'account',
      'project',
      'channel',
      'runner',
      'sweep',
      'storage',
    ]),
    subject: z.string().describe('Which one, such as the name of a source'),
    state: z
      .enum(['ok', 'warning', 'fault', 'not_examined'])
      .describe('`not_examined` says nothing either way'),
    message: z.string(),
    advice: z.string().nullable().describe('What to do. Null when it is `ok`'),
  })
  .meta({ id: 'Finding' });

/**
 * One line of a {@link DoctorReport}.
 *
 * @public
 */
export type Finding = z.infer<typeof findingSchema>;

export const doctorReportSchema = z
  .object({ findings: z.array(findingSchema) })
  .meta({ id: 'DoctorReport' });

/** @public */
export type DoctorReport = z.infer<typeof doctorReportSchema>;
