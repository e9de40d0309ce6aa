import type { PageRoute } from '../kit/route.ts';
import { KeysPage } from './keys-page.tsx';

export const ownerPages: PageRoute[] = [{ path: '/keys', page: KeysPage }];
