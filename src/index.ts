export * from './client/index.ts';
export { type SignOptions, signSignal } from './client/sign-signal.ts';
export { verifyWebhook, type WebhookHeaders } from './client/verify-webhook.ts';
