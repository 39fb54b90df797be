import { isDataRefreshAvailable } from './isDataRefreshAvailable';

const targetRef = 'resource:default/arr';
const annotations = { 'data-refresh/dashboards': 'arr' };

describe('isDataRefreshAvailable', () => {
  it.each([
    [true, { spec: { refresh: { source: 'warehouse' } } }],
    [true, { spec: { refresh: null } }],
    [true, { metadata: { annotations } }],
    [true, { relations: [{ type: 'ownerOf', targetRef }] }],
    [true, { relations: [{ type: 'dependsOn', targetRef }] }],
    [true, { relations: [{ type: 'parentOf', targetRef: 'group:default/a' }] }],
    [false, { relations: [{ type: 'ownedBy', targetRef }] }],
    [false, { spec: { type: 'dashboard' } }],
  ])('is %s for %j', (available, entity) => {
    expect(isDataRefreshAvailable({ metadata: {}, ...entity })).toBe(available);
  });
});
