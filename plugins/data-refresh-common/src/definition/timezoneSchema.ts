import { IANAZone } from 'luxon';
import { z } from 'zod';
import { windowsZones } from '../schedule/windowsZones';
import { quote, unknownName } from './suggest';
import { refuse } from './typed';

function readZone(name: string, context: z.RefinementCtx): string {
  const lower = name.toLowerCase();
  if (['utc', 'gmt', 'z'].includes(lower)) {
    return 'UTC';
  }
  // IST and BST each name several zones, and engines disagree on an offset's sign.
  if (name.includes('/') && IANAZone.create(name).isValid) {
    return name;
  }
  const windows = windowsZones();
  const match = windows.find(zone => zone._other.toLowerCase() === lower);
  if (match) {
    return match._type;
  }

  const iana = Intl.supportedValuesOf('timeZone');
  const city = `/${lower.replaceAll(' ', '_')}`;
  const ofCity = iana.find(zone => zone.toLowerCase().endsWith(city));
  if (ofCity) {
    const message = `Unknown time zone ${quote(name)}. Did you mean "${ofCity}"?`;
    return refuse(context, message);
  }
  if (/^([a-z]{2,4})?([+-][\d:]+)?$/.test(lower)) {
    return refuse(
      context,
      `${quote(name)} is an abbreviation or offset, which leaves the clock changes open. Name a zone, such as Europe/Paris.`,
    );
  }
  const known = [...iana, ...windows.map(zone => zone._other)];
  return refuse(context, unknownName('time zone', name, known));
}

/** An IANA name or a Windows id, given as an IANA name. */
export const timezoneSchema: z.ZodType<string> = z
  .string()
  .trim()
  .transform(readZone);
