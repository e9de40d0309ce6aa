import { type RefObject, useEffect } from 'react';

const STEPS: Record<string, number> = { KeyJ: 1, KeyK: -1, ArrowDown: 1, ArrowUp: -1 };

/** Keys only move about. None replies or resolves, so typing in the wrong place does no harm. */
export function useShortcuts(root: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const { code, target, altKey, ctrlKey, metaKey, isComposing } = event;
      const inbox = root.current;
      if (!inbox || !(target instanceof HTMLElement) || altKey || ctrlKey || metaKey || isComposing) return;
      if (target !== document.body && !inbox.contains(target)) return;
      const rows = [...inbox.querySelectorAll<HTMLElement>('.inbox-row')];
      const current = rows.findIndex((row) => row.getAttribute('aria-current') === 'true');
      if (code === 'Escape') rows[Math.max(current, 0)]?.focus();
      if (target.matches('input, textarea')) return;

      const step = STEPS[code];
      if (code === 'KeyR') inbox.querySelector('textarea')?.focus();
      else if (step && (code.startsWith('Key') || rows.includes(target))) {
        const row = rows[current < 0 ? 0 : current + step];
        row?.focus();
        row?.click();
      } else return;
      event.preventDefault();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [root]);
}
