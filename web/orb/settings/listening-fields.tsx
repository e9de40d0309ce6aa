import { type ReactNode, useEffect, useId, useState } from 'react';
import type { Companion } from '../state/create-companion.ts';
import { type Form, SettingField } from './setting-field.tsx';

const MODES: Record<string, string> = {
  open: 'Always: just talk',
  wake: 'When I say “Beckon”',
  push: 'While I hold the button or the space bar',
};

export function ListeningFields({ form, companion }: { form: Form; companion: Companion }): ReactNode {
  const id = useId();
  const [devices, setDevices] = useState<MediaDeviceInfo[]>([]);

  useEffect(() => {
    const { mediaDevices } = navigator;
    async function list(): Promise<void> {
      const all = await mediaDevices.enumerateDevices();
      // Until the microphone has been allowed, devices have no names.
      setDevices(all.filter(({ kind, label, deviceId }) => kind === 'audioinput' && label && deviceId !== 'default'));
    }
    if (!mediaDevices) return undefined;
    void list();
    mediaDevices.addEventListener('devicechange', list);
    return () => mediaDevices.removeEventListener('devicechange', list);
  }, []);

  return (
    <fieldset className="character">
      <legend>Listening</legend>
      <SettingField form={form} setting="LISTEN_MODE" label="Listen" nameChoice={(mode) => MODES[mode] ?? mode} />
      {devices.length > 0 && (
        <div className="field">
          <label htmlFor={id}>Microphone</label>
          <select
            id={id}
            className="input"
            value={companion.state().deviceId}
            onChange={(event) => companion.chooseMicrophone(event.target.value)}
          >
            <option value="">The system’s own choice</option>
            {devices.map(({ deviceId, label }) => (
              <option key={deviceId} value={deviceId}>
                {label}
              </option>
            ))}
          </select>
        </div>
      )}
    </fieldset>
  );
}
