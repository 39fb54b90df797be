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
      group('alumni', 'hasMember', 'user:default/left'),
      { kind: 'User', metadata: { name: 'guest' } },
    ],
  });

  it.each([
    ['group:default/company', 'sent'],
    ['user:default/guest', 'sent'],
    ['user:default/left', 'There is no such user in the catalog'],
    ['group:default/alumni', 'It has no members in the catalog'],
    ['group:default/loop', 'It has no members in the catalog'],
    ['group:default/misspelt', 'It has no members in the catalog'],
  ])('for %s: %s', async (recipient, outcome) => {
    const channel = requireMembers(
      { send: async () => {} },
      { auth: mockServices.auth(), catalog },
    );
    expect(
      await channel
        .send({}, {}, { recipient, signal: new AbortController().signal })
        .then(
          () => 'sent',
          error => error.message,
        ),
    ).toBe(outcome);
  });
});
