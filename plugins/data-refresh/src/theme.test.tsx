import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  UnifiedThemeProvider,
  createUnifiedTheme,
  palettes,
} from '@backstage/theme';
import { screen } from '@testing-library/react';
import { aRun } from './__testUtils__/fixtures';
import { renderScreen } from './__testUtils__/renderScreen';
import { StageTrack } from './components/run/StageTrack';
import { PlanUsage } from './components/sources/PlanUsage';

const sources = readdirSync(join(__dirname, 'components'), { recursive: true })
  .filter(name => /(?<!test)\.(css|tsx)$/.test(name))
  .map(name => readFileSync(join(__dirname, 'components', name), 'utf8'))
  .join('\n');

describe("a portal's own theme", () => {
  it.each([
    ['light', 'rgb(90, 20, 140)', 'rgb(150, 40, 0)'],
    ['dark', 'rgb(220, 180, 255)', 'rgb(255, 170, 120)'],
  ])('colours the stages and the bars, %s', async (mode, primary, error) => {
    const theme = createUnifiedTheme({
      palette: {
        ...palettes[mode],
        primary: { main: primary },
        error: { main: error },
      },
    });
    await renderScreen(
      <UnifiedThemeProvider theme={theme}>
        <StageTrack run={aRun({ status: 'failed', stage: 'reading' })} />
        <PlanUsage usage={{ used: 1, limit: 4 }} format={String} />
      </UnifiedThemeProvider>,
    );
    const icons = screen
      .getAllByRole('listitem')
      .map(stage => stage.querySelector('svg'));
    expect(icons[0]).toHaveStyle({ color: primary });
    expect(icons[3]).toHaveStyle({ color: error });
    expect(
      screen.getByRole('progressbar', { hidden: true }).firstChild,
    ).toHaveStyle({ backgroundColor: primary });
  });

  it('reaches everything else, which names no colour or font of its own', () => {
    expect(
      sources.match(
        /#[\da-f]{3,8}\b|\b(rgb|hsl|oklch)a?\(|font-family: (?!var|inherit).*/gi,
      ),
    ).toBeNull();
  });

  it('reaches the verdicts, which use none of the status colours that Backstage UI has deprecated', () => {
    expect(
      sources.match(
        /--bui-(bg|fg|border)-(danger|success|info|warning-on)|--bui-(bg|border)-warning/g,
      ),
    ).toBeNull();
  });

  it('has every variable that the plugin uses', () => {
    const theme = readFileSync(
      join(require.resolve('@backstage/ui'), '../css/styles.css'),
      'utf8',
    );
    const used = new Set(sources.match(/--bui-[\w-]+/g));
    expect(used.size).toBeGreaterThan(20);
    expect([...used].filter(name => !theme.includes(`${name}:`))).toEqual([]);
  });
});
