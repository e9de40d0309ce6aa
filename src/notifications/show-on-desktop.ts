import { execFile } from 'node:child_process';
import type { Logger } from 'pino';

const APPLESCRIPT = 'on run argv\ndisplay notification (item 1 of argv) with title "Beckon"\nend run';
const POWERSHELL = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon -Property @{Icon = [System.Drawing.SystemIcons]::Information; Visible = $true}
$icon.ShowBalloonTip(8000, 'Beckon', $env:BECKON_TEXT, 'Info'); Start-Sleep 8; $icon.Dispose()`;

/** A system notification. The text goes as an argument or a variable, never into a script. */
export function showOnDesktop(text: string, log: Logger): void {
  const short = text.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 240);
  // Linux desktops read markup in the body.
  const plain = short.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\\', '\\\\');
  const commands: Partial<Record<NodeJS.Platform, [string, string[]]>> = {
    darwin: ['osascript', ['-e', APPLESCRIPT, '--', short]],
    win32: ['powershell.exe', ['-NoProfile', '-Command', POWERSHELL]],
  };
  const [command, args] = commands[process.platform] ?? ['notify-send', ['--app-name=Beckon', '--', 'Beckon', plain]];
  execFile(
    command,
    args,
    { env: { ...process.env, BECKON_TEXT: short }, timeout: 15_000, windowsHide: true },
    (error) => {
      if (error) log.debug({ code: error.code }, 'No system notification could be shown.');
    },
  );
}
