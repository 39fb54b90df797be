import { Container, PluginHeader } from '@backstage/ui';
import { RiLoopRightLine } from '@remixicon/react';
import { useTranslate } from '../translation';
import { Overview } from './Overview';

export function Page(): JSX.Element {
  return (
    <Container>
      <Overview />
    </Container>
  );
}

/** In the legacy frontend system, a page draws its own header. */
export function PageWithHeader(): JSX.Element {
  const t = useTranslate();
  return (
    <>
      <PluginHeader title={t('title')} icon={<RiLoopRightLine />} />
      <Page />
    </>
  );
}
