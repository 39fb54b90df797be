import { cssWithWarning, extraWithWarning } from './warningFields';

describe('the warning in CSS', () => {
  it.each([
    '',
    'a { color: red }',
    '@import "x.css";\n\n',
    '.grid-container::before { content: "Mine" }',
  ])('leaves %j as it was', css => {
    const warned = cssWithWarning(css, 'Late');
    expect(warned).toContain('content: "Late"');
    expect(warned!.startsWith(css)).toBe(true);
    const changed = cssWithWarning(warned, 'Wrong');
    expect(changed).toBe(cssWithWarning(css, 'Wrong'));
    expect(cssWithWarning(changed, undefined)).toBe(css);
  });

  it('keeps what is added on either side while it stands, and does not move', () => {
    const edited = `a {}\n${cssWithWarning(null, 'Late')}\nb {}`;
    expect(cssWithWarning(edited, 'Late')).toBe(edited);
    expect(cssWithWarning(edited, undefined)).toBe('a {}\nb {}');
  });

  it("takes no rule of a person's for its own when only the mark is left", () => {
    const [mark] = cssWithWarning(null, 'Late')!.split('\n');
    expect(cssWithWarning(`${mark}\nb {}`, undefined)).toBe('\nb {}');
  });

  it('stays text', () => {
    const css = cssWithWarning(null, '"; } </style>\n\\ é');
    expect(css).toContain(
      String.raw`"\22 \3b  \7d  \3c /style\3e \a \5c  \e9 "`,
    );
    expect(cssWithWarning(css, undefined)).toBe('');
  });
});

describe("the warning in a dataset's Extra", () => {
  const shown = (json: string | null) => JSON.parse(json!).warning_markdown;
  const edit = (json: string | null, change: (text: string) => string) =>
    JSON.stringify({
      ...JSON.parse(json!),
      warning_markdown: change(shown(json)),
    });

  it.each([
    null,
    { certification: { certified_by: 'Data' } },
    { warning_markdown: 'Excludes refunds.\n\nLate' },
  ])('leaves %j as it was', extra => {
    const warned = extraWithWarning(extra && JSON.stringify(extra), 'Late');
    expect(shown(warned)).toMatch(/^Late/);
    expect(extraWithWarning(warned, 'Late')).toBe(warned);
    const changed = extraWithWarning(warned, 'Wrong');
    expect(shown(changed)).toBe(shown(warned).replace('Late', 'Wrong'));
    expect(JSON.parse(extraWithWarning(changed, undefined)!)).toEqual(extra);
  });

  it.each([
    [(text: string) => `${text}\n\nMine`, 'Mine'],
    [(text: string) => `${text} Mine`, ' Mine'],
    [(text: string) => `Mine ${text}`, 'Mine '],
    [() => 'Mine', 'Mine'],
  ])('keeps what a person writes while it stands (%#)', (change, left) => {
    const edited = edit(extraWithWarning(null, 'Late'), change);
    const next = extraWithWarning(edited, 'Late');
    expect(
      shown(next)
        .match(/Late|Mine/g)
        .sort(),
    ).toEqual(['Late', 'Mine']);
    expect(JSON.parse(extraWithWarning(next, undefined)!)).toEqual({
      warning_markdown: left,
    });
  });

  it.each(['{ "warning_markdown":  "Mine" }', '{broken', '[1]', ''])(
    'does not touch %j when there is nothing to show',
    json => {
      expect(extraWithWarning(json, undefined)).toBe(json);
    },
  );

  it.each(['{broken', '[1]'])('refuses to write over %j', json => {
    expect(() => extraWithWarning(json, 'Late')).toThrow('not a JSON object');
  });
});
