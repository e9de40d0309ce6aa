import { createRoot } from 'react-dom/client';
import '../theme/base.css';
import { App } from './app.tsx';
import { createCompanion } from './state/create-companion.ts';

createRoot(document.getElementById('root') as HTMLElement).render(<App companion={createCompanion()} />);
