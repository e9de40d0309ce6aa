import { createRoot } from 'react-dom/client';
import '../theme/base.css';
import { InboxPage } from './inbox-page.tsx';
import './page.css';

createRoot(document.querySelector('main') as HTMLElement).render(<InboxPage />);
