/** The space bar is the talk key wherever it would otherwise do nothing: on the page, or in an empty message box. */
export function holdSpaceToTalk(isPushMode: () => boolean, hold: (down: boolean) => void): void {
  let down = false;
  function release(): void {
    if (down) hold(false);
    down = false;
  }
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    const idle = target === document.body || (target instanceof HTMLTextAreaElement && target.value === '');
    if (key !== ' ' || !idle || !isPushMode()) return;
    event.preventDefault();
    down = true;
    hold(true);
  });
  addEventListener('keyup', ({ key }) => key === ' ' && release());
  addEventListener('blur', release);
}
