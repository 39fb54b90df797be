import { BROKEN } from '../../__testUtils__/entities';
import { describePortal } from '../../__testUtils__/TestPortal';

describePortal('the review of a chain', createPortal => {
  it('passes over the dependants of a link that only reads from a broken upstream', async () => {
    const portal = await createPortal();
    portal.declare('root', BROKEN);
    portal.declare('link', {}, { dependsOn: ['root'] });
    portal.declare('leaf', {}, { dependsOn: ['link'] });
    const { api, run, settle, sweep } = await portal.start();
    await run('root');
    await settle();
    await run('link');

    const written = [];
    portal.db.on('query', ({ sql }) =>
      written.push(/^(?:insert into|update) .(\w+)/.exec(sql)?.[1]),
    );
    await sweep();
    expect(written).toContain('status');
    expect(written).not.toContain('review_requests');
    expect((await api.dashboard('leaf')).upstream.causes).toHaveLength(2);
  });
});
