/** An instant of 2027 in UTC, such as `01-04 06:00`. January 4 is a Monday. */
export const at = text => Date.parse(`2027-${text.replace(' ', 'T')}Z`);

export const iso = text => new Date(at(text)).toISOString();
