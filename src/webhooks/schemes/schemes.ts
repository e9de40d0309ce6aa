import type { SignatureScheme } from '../../protocol/triggers.ts';
import { bodyScheme } from './body-scheme.ts';
import type { Scheme } from './scheme.ts';
import { standardScheme } from './standard-scheme.ts';
import { stripeScheme } from './stripe-scheme.ts';

export const SCHEMES: Record<SignatureScheme, Scheme> = {
  hook: bodyScheme('X-Hook-Signature'),
  github: bodyScheme('X-Hub-Signature-256'),
  stripe: stripeScheme,
  standard: standardScheme,
};
