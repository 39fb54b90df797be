function plain(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}

/** A test of whether a text holds every word of a search, whatever its case, accents and underscores. */
export function searchFor(search: string): (text: string) => boolean {
  const words = plain(search).split(/[\s_]+/);
  return text => words.every(word => plain(text).includes(word));
}
