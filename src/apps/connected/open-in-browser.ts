/** Whether someone may be sitting at this machine's screen. */
export function hasDesktop(env: NodeJS.ProcessEnv): boolean {
  return !env.SSH_CONNECTION && (process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY));
}

/** Opens a web address in the system's browser, if there is a desktop. The caller must also show the address. */
export async function openInBrowser(url: string, env: NodeJS.ProcessEnv): Promise<void> {
  if (!hasDesktop(env)) return;
  const { default: open } = await import('open');
  const child = await open(new URL(url).href).catch(() => undefined);
  child?.on('error', () => {});
}
