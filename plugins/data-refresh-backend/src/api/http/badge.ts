import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { DAY, HOUR, MINUTE } from '../../platform/time';

const [GREEN, AMBER, RED, GREY] = ['#1a7f37', '#9a6700', '#cf222e', '#59636e'];

const LOOKS: Record<Verdict, [label: string, colour: string]> = {
  invalid: ['invalid definition', RED],
  failing: ['failing', RED],
  archived: ['archived', GREY],
  check_failed: ['check failed', RED],
  paused: ['paused', GREY],
  plan_lapsed: ['plan lapsed', GREY],
  unknown: ['unknown', AMBER],
  not_scheduled: ['not scheduled', GREY],
  awaiting_first_run: ['awaiting first run', GREY],
  stale: ['stale', AMBER],
  upstream_problem: ['upstream problem', AMBER],
  up_to_date: ['up to date', GREEN],
};

const UNITS = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE };

function ageText(age: number | null): string {
  if (age === null) {
    return 'never refreshed';
  }
  const [unit, length] =
    Object.entries(UNITS).find(([, each]) => age >= each) ?? [];
  return length ? `${Math.floor(age / length)}${unit} ago` : 'just now';
}

/** An SVG of the verdict and the data's age. It holds no text that a user wrote. */
export function badgeOf(verdict: Verdict, age: number | null): string {
  const [label, colour] = LOOKS[verdict];
  let width = 0;
  const parts = [
    [label, colour],
    [ageText(age), '#31363b'],
  ].map(([text, fill]) => {
    // The text is fitted to its box, whichever font the viewer has.
    const [x, length] = [width, Math.round(text.length * 6.2)];
    width += length + 14;
    return `<rect x="${x}" width="${length + 14}" height="20" fill="${fill}"/><text x="${x + 7}" y="14" textLength="${length}" fill="#fff">${text}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11"><title>Data: ${label}, ${ageText(age)}</title><clipPath id="c"><rect width="${width}" height="20" rx="3"/></clipPath><g clip-path="url(#c)">${parts.join('')}</g></svg>`;
}
