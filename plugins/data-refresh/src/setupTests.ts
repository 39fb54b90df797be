import '@testing-library/jest-dom';
import { configure } from '@testing-library/react';

// A busy machine can take more than the default second to render a page.
configure({ asyncUtilTimeout: 10_000 });

// jsdom lays nothing out, so it has nothing to scroll.
Element.prototype.scrollIntoView = () => {};
