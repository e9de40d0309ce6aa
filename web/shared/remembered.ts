export interface Remembered {
  read(): string;
  write(value: string): void;
}

/** A value that outlives a reload. Where the browser blocks storage, it is simply forgotten. */
export function remembered(storage: 'localStorage' | 'sessionStorage', key: string): Remembered {
  return {
    read(): string {
      try {
        return window[storage].getItem(key) ?? '';
      } catch {
        return '';
      }
    },
    write(value: string): void {
      try {
        window[storage].setItem(key, value);
      } catch {}
    },
  };
}
