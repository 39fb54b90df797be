import { searchFor } from '../../format/search';

/** The zones that Chromium and Safari still list under a former name. */
const RENAMED: Record<string, string> = {
  'Africa/Asmera': 'Africa/Asmara',
  'America/Buenos_Aires': 'America/Argentina/Buenos_Aires',
  'America/Catamarca': 'America/Argentina/Catamarca',
  'America/Coral_Harbour': 'America/Atikokan',
  'America/Cordoba': 'America/Argentina/Cordoba',
  'America/Godthab': 'America/Nuuk',
  'America/Indianapolis': 'America/Indiana/Indianapolis',
  'America/Jujuy': 'America/Argentina/Jujuy',
  'America/Louisville': 'America/Kentucky/Louisville',
  'America/Mendoza': 'America/Argentina/Mendoza',
  'Asia/Calcutta': 'Asia/Kolkata',
  'Asia/Katmandu': 'Asia/Kathmandu',
  'Asia/Rangoon': 'Asia/Yangon',
  'Asia/Saigon': 'Asia/Ho_Chi_Minh',
  'Atlantic/Faeroe': 'Atlantic/Faroe',
  'Europe/Kiev': 'Europe/Kyiv',
  'Pacific/Enderbury': 'Pacific/Kanton',
  'Pacific/Ponape': 'Pacific/Pohnpei',
  'Pacific/Truk': 'Pacific/Chuuk',
};

const FORMERLY = new Map(
  Object.entries(RENAMED).map(([former, current]) => [current, former]),
);

/** Every zone under its current name. The chosen one leads, since it may be valid under a name that is not listed. */
export function zoneOptions(chosen: string): { id: string; label: string }[] {
  const listed = Intl.supportedValuesOf('timeZone').map(
    id => RENAMED[id] ?? id,
  );
  return [...new Set([chosen, 'UTC', ...listed.sort()])].map(id => ({
    id,
    label: id.replaceAll('_', ' '),
  }));
}

/** Whether a search finds a zone, by its current or its former name. */
export function isZoneFound({ id }: { id: string }, search: string): boolean {
  return searchFor(search)(`${id} ${FORMERLY.get(id) ?? ''}`);
}
