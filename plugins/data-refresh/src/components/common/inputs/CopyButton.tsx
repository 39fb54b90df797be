import { Button } from '@backstage/ui';
import { RiCheckLine, RiFileCopyLine } from '@remixicon/react';
import useCopyToClipboard from 'react-use/esm/useCopyToClipboard';
import { useTranslate } from '../../../translation';

export function CopyButton(props: {
  text: string;
  label: string;
}): JSX.Element {
  const { text, label } = props;
  const t = useTranslate();
  const [{ value, error }, copy] = useCopyToClipboard();
  const isCopied = value === text && !error;
  return (
    <Button
      variant="secondary"
      iconStart={isCopied ? <RiCheckLine /> : <RiFileCopyLine />}
      onPress={() => copy(text)}
    >
      {isCopied || error ? t(error ? 'copy.failed' : 'copy.done') : label}
    </Button>
  );
}
