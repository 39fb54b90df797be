import cldr from 'cldr-core/supplemental/windowsZones.json';

/** Territory 001 gives the one IANA zone that stands for a Windows id. */
export function windowsZones(): { _other: string; _type: string }[] {
  return cldr.supplemental.windowsZones.mapTimezones
    .map(({ mapZone }) => mapZone)
    .filter(zone => zone._territory === '001');
}
