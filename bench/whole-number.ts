/** A flag's value, which must be a whole number from 1 up if it is given. */
export function wholeNumber(flag: string, value: string | undefined): number | undefined {
  if (value !== undefined && !/^[1-9]\d*$/.test(value)) throw new Error(`--${flag} takes a whole number from 1 up.`);
  return value === undefined ? undefined : Number(value);
}
