import { EntityProvider } from '@backstage/plugin-catalog-react';
import { screen } from '@testing-library/react';
import { aDashboard, anEntity } from '../__testUtils__/fixtures';
import { renderScreen } from '../__testUtils__/renderScreen';
import { EntityCard } from './EntityCard';

const card = (
  <EntityProvider entity={anEntity()}>
    <main>
      <EntityCard />
    </main>
  </EntityProvider>
);

describe('the overview card', () => {
  it('gives the verdict and freshness of the first five dashboards', async () => {
    const dashboards = [...'abcdefg'].map(name => aDashboard({ name }));
    await renderScreen(card, { dashboards });
    const items = screen.getAllByRole('listitem');
    expect(items).toHaveLength(5);
    expect(items[0]).toHaveTextContent(/A.*Up to date.*Updated 7m ago/);
    expect(screen.getByText('2 more on the Data Refresh tab')).toBeVisible();
  });

  it('names a link that leads nowhere, even if it is the only one', async () => {
    const summary = { unresolvedLinks: ['resource:default/revenu'] };
    await renderScreen(card, { dashboards: [], summary });
    expect(screen.getByRole('main')).toHaveTextContent(
      /a dashboard that was not found.*revenu/,
    );
  });

  it.each([
    ['the entity has no dashboards', { dashboards: [] }],
    ['that is not yet known', { outage: 'hang' }],
  ])('renders nothing while %s', async (_, world) => {
    await renderScreen(card, world);
    // The screen's wrapper is `display: contents`, and so takes no room.
    expect(screen.getByRole('main').firstChild).toBeEmptyDOMElement();
  });
});
