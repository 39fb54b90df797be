import { Button, type ButtonProps } from '@backstage/ui';
import { useAction, type Action } from './useAction';

/** A button that performs its action at once, with no question asked. */
export function ActionButton({
  action,
  failureTitle,
  ...button
}: Omit<ButtonProps, 'onPress'> & {
  action: Action;
  failureTitle: string;
}): JSX.Element {
  const { isPending, perform } = useAction(failureTitle);
  return (
    <Button
      {...button}
      isPending={isPending || button.isPending}
      onPress={() => perform(action)}
    />
  );
}
