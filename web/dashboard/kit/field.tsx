import { type ChangeEvent, type InputHTMLAttributes, type ReactNode, useId } from 'react';

type Control = HTMLInputElement & HTMLSelectElement & HTMLTextAreaElement;

interface Props extends Omit<InputHTMLAttributes<Control>, 'onChange'> {
  label: string;
  hint?: ReactNode;
  /** Makes it a list: names by value. */
  options?: Record<string, string>;
  /** Makes it a text area. */
  rows?: number;
  /** For addresses, JSON and other text that is not prose. */
  code?: boolean;
  onChange?(event: ChangeEvent<Control>): void;
}

/** A labelled control. Give it `name` and `defaultValue` in a `Form`, or `value` and `onChange`. */
export function Field({ label, hint, options, rows, code, ...rest }: Props): ReactNode {
  const id = useId();
  const ticks = rest.type === 'checkbox' || rest.type === 'radio';
  const control = {
    id,
    className: ticks ? undefined : `input${code ? ' code' : ''}`,
    'aria-describedby': hint ? `${id}-hint` : undefined,
    autoComplete: 'off',
    ...(code && { spellCheck: false, autoCapitalize: 'off' }),
    ...rest,
  };
  return (
    <div className={ticks ? 'field ticks' : 'field'}>
      <label htmlFor={id}>{label}</label>
      {options ? (
        <select {...control}>
          {Object.entries(options).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      ) : rows ? (
        <textarea {...control} rows={rows} />
      ) : (
        <input {...control} />
      )}
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}
