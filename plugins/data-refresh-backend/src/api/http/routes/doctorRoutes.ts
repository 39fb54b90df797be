import { doctorReportSchema } from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { route, type Route } from '../Route';

export function doctorRoutes({ doctor }: Operations): Route[] {
  return [
    route({
      id: 'getDoctorReport',
      summary: 'Examine the sources, channels, runners, sweep and storage',
      method: 'get',
      path: '/doctor',
      reply: doctorReportSchema,
      handle: ({ caller }) => doctor.examine(caller),
    }),
  ];
}
