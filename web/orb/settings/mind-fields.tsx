import type { ReactNode } from 'react';
import { minds } from './minds.ts';
import { type Form, lockedHint, SettingField } from './setting-field.tsx';

export function MindFields({
  form,
  provider,
  focusKey,
}: {
  form: Form;
  provider: string;
  focusKey: boolean;
}): ReactNode {
  const locked = form.view.locked.includes('LLM_PROVIDER');
  const mind = minds[provider];
  const prefix = provider.toUpperCase();
  const custom = provider === 'Custom';
  return (
    <>
      <fieldset disabled={locked}>
        <legend>Mind</legend>
        <div className="minds">
          {form.view.choices.LLM_PROVIDER?.map((choice) => (
            <label key={choice}>
              <input
                type="radio"
                name="mind"
                checked={choice === provider}
                onChange={() => form.edit('LLM_PROVIDER', choice)}
              />
              <strong>{minds[choice]?.name ?? choice}</strong>
              <span className="hint">{minds[choice]?.summary}</span>
            </label>
          ))}
        </div>
        {locked && <p className="hint">{lockedHint('LLM_PROVIDER')}</p>}
      </fieldset>
      {provider === 'Local' ? (
        <p className="hint">A small model that runs on this computer. It is downloaded once, and then works offline.</p>
      ) : (
        <>
          <SettingField
            form={form}
            setting={`${prefix}_BASE_URL`}
            label="Address"
            placeholder={mind?.addressExample}
            required={custom}
          />
          <SettingField
            form={form}
            setting={`${prefix}_API_KEY`}
            label="API key"
            hint={mind?.keyHint}
            required={mind?.needsKey}
            autoFocus={focusKey}
          />
          <SettingField form={form} setting={`${prefix}_MODEL`} label="Model" />
        </>
      )}
    </>
  );
}
