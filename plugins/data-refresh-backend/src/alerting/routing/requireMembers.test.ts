import { mockServices } from '@backstage/backend-test-utils';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import { requireMembers } from './requireMembers';

const group = (name, type, targetRef) => ({
  kind: 'Group',
  metadata: { name },
  relations: [{ type, targetRef }],
});

describe('requireMembers', () => {
  const catalog = catalogServiceMock({
    entities: [
      group('company', 'parentOf', 'group:default/team'),
      group('team', 'hasMember', 'user:default/guest'),
      group('loop', 'parentOf', 'group:default/loop'),
    ],
  });

  it.each([
    ['group:default/company', 'sent'],
    ['user:default/guest', 'sent'],
    ['group:default/loop', 'It has no members in the catalog'],
    ['group:default/misspelt', 'It has no members in the catalog'],
  ])('for %s: %s', async (recipient, outcome) => {
    const channel = requireMembers(
      { send: async () => {} },
      { auth: mockServices.auth(), catalog },
    );
    expect(
      await channel.send({}, {}, { recipient }).then(
        () => 'sent',
        error => error.message,
      ),
    ).toBe(outcome);
  });
});
