import { createChat } from './create-chat.ts';
import { createFrame } from './create-frame.ts';
import { createPanel, type Panel } from './create-panel.ts';
import { spoken } from './create-transcript.ts';
import { button, element, setText } from './element.ts';
import { icon } from './icon.ts';
import type { Options } from './read-options.ts';
import { type SharedChat, savedChat } from './saved-chat.ts';
import { wordsFor } from './words.ts';

export interface Widget {
  open(): void;
  close(): void;
  remove(): void;
}

export const whoIs = ({ identity }: Pick<Options, 'identity'>): string =>
  JSON.stringify([identity?.id, identity?.name, identity?.email, identity?.signature].map((part) => `${part ?? ''}`));

/** Shows the launcher for one visitor. The panel is built when it is first opened. */
export function mountWidget(options: Options): Widget {
  const words = wordsFor([options.lang, document.documentElement.lang, ...navigator.languages]);
  const key = `beckon:${options.bot}`;
  const tab = savedChat<{ open: boolean; text: string }>('sessionStorage', key, whoIs(options));
  const chat = createChat(options, savedChat<SharedChat>('localStorage', key, whoIs(options)), {
    onChange() {
      cancelAnimationFrame(nextFrame);
      nextFrame = requestAnimationFrame(render);
    },
    onRefused(refused) {
      const text = [refused, tab.read().text].filter(Boolean).join('\n');
      tab.change({ text });
      if (panel) panel.field.value = text;
    },
  });
  const { host, frame } = createFrame(options, words.lang);
  const badge = element('span', { class: 'badge' });
  const toggle = (): void => (panel?.root.open ? close() : open());
  const launcher = button({ class: 'launcher solid' }, toggle, icon('chat'), icon('close'), badge);
  const announcer = element('div', { class: 'unseen', 'aria-live': 'polite' });
  const phone = matchMedia('(max-width: 520px), (max-height: 480px)');
  const life = new AbortController();
  let panel: Panel | undefined;
  let nextFrame = 0;
  let announced: number | undefined;

  function render(): void {
    const isOpen = Boolean(panel?.root.open);
    const unread = isOpen ? 0 : chat.unread();
    setText(badge, unread > 9 ? '9+' : `${unread || ''}`);
    const closedLabel = unread ? words.unread(unread) : words.open;
    launcher.setAttribute('aria-label', isOpen ? words.close : closedLabel);
    launcher.setAttribute('aria-expanded', `${isOpen}`);
    if (isOpen) panel?.render();

    const { messages, standing } = chat.state;
    const news = messages.slice(announced ?? messages.length).filter(({ role }) => role !== 'visitor');
    if (news.length > 0) announcer.replaceChildren(...news.map((one) => element('p', {}, spoken(one, words))));
    if (messages.length === 0) announcer.replaceChildren();
    // History is not news, but the first answer in a conversation begun here is.
    announced = standing || (announced ?? chat.unsent().length - 1) >= 0 ? messages.length : undefined;
  }

  function build(): Panel {
    const built = createPanel(chat, options, words, { close, edit: () => tab.change({ text: built.field.value }) });
    built.field.value = tab.read().text ?? '';
    built.root.onkeydown = (event): void => void (event.key === 'Escape' && !event.isComposing && close());
    // A phone's back gesture closes a modal dialog without asking.
    built.root.onclose = (): void => void (!built.root.open && tab.read().open && close());
    frame.append(built.root);
    for (const type of ['resize', 'scroll']) visualViewport?.addEventListener(type, fitViewport, life);
    return built;
  }

  // A phone's keyboard covers the page rather than shrinking it.
  function fitViewport(): void {
    if (visualViewport?.scale !== 1) return;
    frame.style.setProperty('--height', `${visualViewport.height}px`);
    frame.style.setProperty('--top', `${visualViewport.offsetTop}px`);
  }

  function show(): void {
    panel ??= build();
    if (panel.root.open) return;
    fitViewport();
    // `show()` would take the focus, which a panel that is only being restored must not.
    if (phone.matches) panel.root.showModal();
    else panel.root.open = true;
    // Everything outside a modal dialog is silenced.
    panel.root.append(announcer);
    tab.change({ open: true });
    chat.setOpen(true);
    render();
  }

  function open(): void {
    show();
    panel?.focus();
  }

  function close(): void {
    panel?.root.close();
    frame.append(announcer);
    tab.change({ open: false });
    chat.setOpen(false);
    render();
    launcher.focus();
  }

  function refit(): void {
    if (!panel?.root.open) return;
    panel.root.close();
    show();
  }

  phone.addEventListener('change', refit, life);
  frame.append(launcher, announcer);
  render();
  if (tab.read().open && !phone.matches) show();
  else chat.resume();

  return {
    open,
    close,
    remove() {
      life.abort();
      chat.stop();
      host.remove();
    },
  };
}
