import { createRoot } from 'react-dom/client';
import '../theme/base.css';
import './kit/kit.css';
import { businessPages } from './business/pages.tsx';
import { Frame } from './frame/frame.tsx';
import { createChanges } from './kit/changes.ts';
import { ownerPages } from './owner/pages.tsx';

createRoot(document.getElementById('root') as HTMLElement, { onCaughtError: (error) => reportError(error) }).render(
  <Frame pages={[...ownerPages, ...businessPages]} changes={createChanges()} />,
);
