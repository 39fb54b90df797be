import { useRouteRef } from '@backstage/core-plugin-api';
import {
  useAppLocation,
  useAppSearchParams,
} from '@backstage/frontend-plugin-api';
import { useMemo } from 'react';
import { rootRouteRef } from '../routes';
import { changeView, parseView, type View } from './view';

/** The address of the view that a change leads to. */
export type LinkTo = (change: Partial<View>) => string;

function hrefOf(path: string, params: URLSearchParams): string {
  return [path, params.toString()].filter(Boolean).join('?');
}

/** The view in the URL, and the ways to change it. */
export function useView(): {
  view: View;
  setView(change: Partial<View>, options?: { replace: boolean }): void;
  /** Changes a filter: back to the first page, and no step in the browser's history. */
  narrow(change: Partial<View>): void;
  linkTo: LinkTo;
} {
  const { pathname } = useAppLocation();
  const [params, setParams] = useAppSearchParams();
  return {
    view: useMemo(() => parseView(params), [params]),
    setView: (change, options) =>
      setParams(changeView(params, change), options),
    narrow: change =>
      setParams(changeView(params, { ...change, cursor: [] }), {
        replace: true,
      }),
    linkTo: change => hrefOf(pathname, changeView(params, change)),
  };
}

/** Links into the plugin's page, from elsewhere in the portal. */
export function usePageLink(): LinkTo {
  const path = useRouteRef(rootRouteRef)();
  return change => hrefOf(path, changeView(new URLSearchParams(), change));
}
