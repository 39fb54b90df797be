import { screen } from '@testing-library/react';
import { pass, renderScreen } from '../../../__testUtils__/renderScreen';
import { lazyComponent } from './lazyComponent';

describe('a screen whose code cannot be fetched', () => {
  it.each([
    ['by itself', () => pass(10_000)],
    ['when asked', user => user.click(screen.getByText('Try again'))],
  ])('says so, and recovers %s', async (_, act) => {
    const load = jest.fn().mockRejectedValue(new Error('Loading chunk 7'));
    const Screen = lazyComponent(load);
    const { user } = await renderScreen(<Screen />);
    await act(user);
    expect(screen.getByRole('alert')).toHaveTextContent('Cannot reach');
    expect(document.body).not.toHaveTextContent('chunk');

    load.mockResolvedValue(() => <p>Ready</p>);
    await act(user);
    expect(screen.getByText('Ready')).toBeVisible();
    expect(screen.queryByRole('alert')).toBeNull();
  });
});
