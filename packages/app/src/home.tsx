import { createFrontendModule } from '@backstage/frontend-plugin-api';
import {
  HomePageLayoutBlueprint,
  type HomePageLayoutProps,
} from '@backstage/plugin-home-react/alpha';
import { Container, Grid, PluginHeader } from '@backstage/ui';
import { RiHome4Line } from '@remixicon/react';

/** The first widget gets the wide column; app-config.yaml sets their order. */
function HomeLayout({ widgets }: HomePageLayoutProps): JSX.Element {
  return (
    <>
      <PluginHeader title="Home" icon={<RiHome4Line />} />
      <Container mt="5">
        <Grid.Root columns={{ initial: '1', md: '3' }} gap="5">
          {widgets.map(({ name, component }, index) => (
            <Grid.Item
              key={name}
              colSpan={{ initial: '1', md: index === 0 ? '2' : '1' }}
            >
              {component}
            </Grid.Item>
          ))}
        </Grid.Root>
      </Container>
    </>
  );
}

export const homeModule = createFrontendModule({
  pluginId: 'home',
  extensions: [
    HomePageLayoutBlueprint.make({
      params: { loader: async () => HomeLayout },
    }),
  ],
});
