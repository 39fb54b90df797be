import { Flex } from '@backstage/ui';
import { Plans } from './Plans';
import { Projects } from './Projects';
import { Runners } from './Runners';
import { Sources } from './Sources';

/** Projects, runners and plans belong to the whole portal, so an entity's tab leaves them out. */
export function SourcesTab(props: {
  entity?: string;
  admin: boolean;
}): JSX.Element {
  return (
    <Flex direction="column" gap="6">
      <Sources {...props} />
      {props.admin && !props.entity && (
        <>
          <Projects />
          <Runners />
          <Plans />
        </>
      )}
    </Flex>
  );
}
