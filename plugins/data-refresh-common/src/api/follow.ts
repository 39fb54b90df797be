import { z } from 'zod';

export const followingSchema = z
  .object({ following: z.boolean() })
  .meta({ id: 'Following' });

/**
 * Whether the caller follows a dashboard.
 *
 * @public
 */
export type Following = z.infer<typeof followingSchema>;
