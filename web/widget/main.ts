import { mountWidget, type Widget, whoIs } from './mount-widget.ts';
import { type Identity, readOptions } from './read-options.ts';

declare global {
  interface Window {
    BeckonChat?: { open(): void; close(): void; identify(identity?: Identity | null): void; remove(): void };
  }
}

let options = readOptions(document.currentScript as HTMLScriptElement);
let widget: Widget | undefined;

function remove(): void {
  widget?.remove();
  widget = undefined;
}

function identify(identity: Identity | null = null): void {
  if (widget && whoIs({ identity }) === whoIs(options)) return;
  remove();
  options = { ...options, identity };
  widget = mountWidget(options);
}

function start(): void {
  // Sites that swap pages without reloading run the tag again.
  window.BeckonChat?.remove();
  window.BeckonChat = { open: () => widget?.open(), close: () => widget?.close(), identify, remove };
  if (options.identity !== undefined) identify(options.identity);
  dispatchEvent(new Event('beckon:ready'));
}

if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start);
else start();
