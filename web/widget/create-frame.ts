import { element } from './element.ts';
import { inkOn } from './ink-on.ts';
import type { Options } from './read-options.ts';
import styles from './widget.css?inline';

/** Adds the widget's own corner to the page: `frame` is inside the shadow tree of `host`. */
export function createFrame({ accent, theme, side }: Options, lang: string): { host: Element; frame: HTMLElement } {
  const host = document.createElement('beckon-chat');
  const shadow = host.attachShadow({ mode: 'open' });
  // Unlike a <style>, a constructed sheet needs no leave from the page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];
  const frame = shadow.appendChild(element('div', { class: 'frame', lang, 'data-theme': theme, 'data-side': side }));

  const ink = accent && inkOn(accent);
  if (accent && ink) {
    frame.style.setProperty('--accent', accent);
    frame.style.setProperty('--on-accent', ink);
    frame.style.setProperty('--orb', accent);
  } else if (accent) console.warn('Beckon: data-accent must be a colour like #0a7d5a.');

  // The page sees these as coming from no field, and would take them for its shortcuts.
  for (const type of ['keydown', 'keyup', 'keypress']) host.addEventListener(type, (event) => event.stopPropagation());
  document.body.append(host);
  return { host, frame };
}
