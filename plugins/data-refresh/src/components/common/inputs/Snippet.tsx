import { Flex, Text } from '@backstage/ui';
import { useTranslate } from '../../../translation';
import { Code } from '../layout/Code';
import { CopyButton } from './CopyButton';

/** Something to paste, with a button that copies it. */
export function Snippet(props: { label: string; text: string }): JSX.Element {
  const { label, text } = props;
  const t = useTranslate();
  return (
    <Flex role="group" aria-label={label} direction="column" gap="1">
      <Flex align="center" justify="between">
        <Text weight="bold">{label}</Text>
        <CopyButton text={text} label={t('settings.keys.copy')} />
      </Flex>
      <Code>{text}</Code>
    </Flex>
  );
}
