import {
  Sidebar,
  SidebarDivider,
  SidebarGroup,
  SidebarItem,
  SidebarSpace,
  SidebarSpacer,
} from '@backstage/core-components';
import { createFrontendModule } from '@backstage/frontend-plugin-api';
import {
  NavContentBlueprint,
  type NavContentComponentProps,
} from '@backstage/plugin-app-react';
import { NotificationsSidebarItem } from '@backstage/plugin-notifications';
import { RiMenuLine } from '@remixicon/react';

function PortalSidebar({ navItems }: NavContentComponentProps): JSX.Element {
  const items = navItems.withComponent(({ icon, href, title }) => (
    <SidebarItem icon={() => icon} to={href} text={title} />
  ));
  const settings = items.take('page:user-settings');
  // The plugin's own item, below, also counts what is unread.
  items.take('page:notifications');

  return (
    <Sidebar>
      <SidebarSpacer />
      <SidebarGroup label="Menu" icon={<RiMenuLine />}>
        {items.take('page:home')}
        {items.take('page:catalog')}
        {items.rest({ sortBy: 'title' })}
        <SidebarSpace />
        <SidebarDivider />
        <NotificationsSidebarItem snackbarEnabled={false} />
        {settings}
      </SidebarGroup>
    </Sidebar>
  );
}

export const sidebarModule = createFrontendModule({
  pluginId: 'app',
  extensions: [
    NavContentBlueprint.make({ params: { component: PortalSidebar } }),
  ],
});
