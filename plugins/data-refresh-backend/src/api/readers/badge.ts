import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { describeAge } from './age';
import { LOOKS } from './looks';

/** An SVG of the verdict and the data's age. It holds no text that a user wrote. */
export function badgeOf(verdict: Verdict, age: number | null): string {
  const { label, colour } = LOOKS[verdict];
  const data = age === null ? 'no data yet' : `data ${describeAge(age)}`;
  let width = 0;
  const parts = [
    [label, colour],
    [data, '#31363b'],
  ].map(([text, fill]) => {
    // The text is fitted to its box, whichever font the viewer has.
    const [x, length] = [width, Math.round(text.length * 6.2)];
    width += length + 14;
    return `<rect x="${x}" width="${length + 14}" height="20" fill="${fill}"/><text x="${x + 7}" y="14" textLength="${length}" fill="#fff">${text}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11"><title>Status: ${label}, ${data}</title><clipPath id="c"><rect width="${width}" height="20" rx="3"/></clipPath><g clip-path="url(#c)">${parts.join('')}</g></svg>`;
}
