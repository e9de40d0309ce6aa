import { EventEmitter } from 'node:events';
import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { SettingsChange, SettingsView } from '../protocol/settings.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { cleanValue } from './clean-value.ts';
import {
  CREDENTIALS,
  type FreeText,
  KEY_OF_ADDRESS,
  OLLAMA_CLOUD,
  PREFERENCES,
  SETTING_KEYS,
  type SettingKey,
  TEXT_SETTINGS,
  type Values,
} from './keys.ts';
import { personalityFiles } from './personality-files.ts';
import { type FileContent, readSettingsFile, writeSettingsFile } from './settings-file.ts';

export interface Settings {
  /** The value in force: the environment's, else the file's, else the default. Empty when there is none. */
  get<Key extends SettingKey>(key: Key): Values[Key];
  /** Whether the owner has given this key a value. */
  has(key: SettingKey): boolean;
  view(): SettingsView;
  /** Saves all of a change or none of it. */
  update(change: SettingsChange): void;
  /** A list or object in `config.json`, such as `MCP_SERVERS`, as it is written there. Its reader checks it. */
  section(key: string): unknown;
  saveSection(key: string, value: unknown): void;
  onChange(listener: () => void): void;
  /** Follows edits that others make to the files, until the returned function is called. */
  watch(log: Logger): () => void;
}

type Given = Partial<Record<SettingKey, string>>;

const GROUPS = { preferences: PREFERENCES, text_settings: TEXT_SETTINGS, credentials: CREDENTIALS };

const mask = (secret: string): string => secret && `••••${secret.length >= 20 ? secret.slice(-4) : ''}`;
const hostOf = (address: string): string | undefined => URL.parse(address)?.origin;
const keysOf = (group: object): SettingKey[] => Object.keys(group) as SettingKey[];

export function openSettings(home: string, env: NodeJS.ProcessEnv): Settings {
  const configPath = join(home, 'config.json');
  const authPath = join(home, 'auth.json');
  const events = new EventEmitter();

  function choices(): Record<string, readonly string[]> {
    return {
      ...PREFERENCES,
      PERSONALITY: [...new Set([...PREFERENCES.PERSONALITY, ...personalityFiles(home).keys()])],
    };
  }

  function cleanAll(source: (key: SettingKey) => unknown, label: (key: SettingKey) => string): Given {
    const allowed = choices();
    const cleaned = SETTING_KEYS.map((key) => [key, cleanValue(key, source(key) ?? '', allowed[key], label(key))]);
    return Object.fromEntries(cleaned.filter(([, value]) => value));
  }

  const locked = cleanAll(
    (key) => env[`BECKON_${key}`],
    (key) => `BECKON_${key}`,
  );

  function valuesOf(config: FileContent, auth: FileContent): Given {
    const inFile = (content: FileContent, path: string): Given =>
      cleanAll(
        (key) => content[key],
        (key) => `${key} in ${path}`,
      );
    return { ...inFile(config, configPath), ...inFile(auth, authPath), ...locked };
  }

  let given: Given;
  let sections: FileContent;

  function load(): void {
    const config = readSettingsFile(configPath);
    given = valuesOf(config, readSettingsFile(authPath));
    sections = config;
  }
  load();

  function get<Key extends SettingKey>(key: Key): Values[Key] {
    const fallback =
      key === 'OLLAMA_BASE_URL' && given.OLLAMA_API_KEY
        ? OLLAMA_CLOUD
        : ((PREFERENCES as Record<string, readonly string[]>)[key]?.[0] ??
          (TEXT_SETTINGS as Record<string, FreeText>)[key]?.default);
    return (given[key] ?? fallback ?? '') as Values[Key];
  }

  /** The values that a change really changes; an empty one removes its key. */
  function editsOf(change: SettingsChange): Given {
    const edits: Given = {};
    const allowed = choices();
    for (const [name, group] of Object.entries(GROUPS)) {
      for (const [key, raw] of Object.entries(change[name as keyof typeof GROUPS] ?? {}) as [
        SettingKey,
        string | null,
      ][]) {
        if (!Object.hasOwn(group, key)) {
          throw new SetupError(`There is no "${key}" in ${name}. The keys are: ${keysOf(group).join(', ')}.`);
        }
        const value = cleanValue(key, raw ?? '', allowed[key], key);
        if (!value && group === PREFERENCES)
          throw new SetupError(`${key} must be one of: ${allowed[key]?.join(', ')}.`);
        if (!value && (!given[key] || (group === CREDENTIALS && raw !== null))) continue;
        // A default that is only sent back stays a default, but an address that is named stays put.
        if (value === get(key) && (locked[key] || (group === TEXT_SETTINGS && !(key in KEY_OF_ADDRESS)))) continue;
        if (locked[key]) throw new SetupError(`${key} is fixed by BECKON_${key} in the environment. Change it there.`);
        edits[key] = value;
      }
    }
    for (const [address, key] of Object.entries(KEY_OF_ADDRESS) as [SettingKey, SettingKey][]) {
      const next = edits[address];
      if (next === undefined || !get(address) || hostOf(next) === hostOf(get(address))) continue;
      if (locked[key])
        throw new SetupError(`BECKON_${key} would be sent to another host. Set BECKON_${address} instead.`);
      if (given[key]) edits[key] ??= '';
    }
    return edits;
  }

  function update(change: SettingsChange): void {
    const config = readSettingsFile(configPath);
    const auth = readSettingsFile(authPath);
    const edits = editsOf(change);
    for (const [key, value] of Object.entries(edits)) {
      const [own, other] = key in CREDENTIALS ? [auth, config] : [config, auth];
      delete other[key];
      if (value) own[key] = value;
      else delete own[key];
    }
    const next = valuesOf(config, auth);
    // Keys first: a crash between the two writes must not leave an old key beside a new address.
    writeSettingsFile(authPath, auth);
    writeSettingsFile(configPath, config);
    given = next;
    events.emit('change');
  }

  function view(): SettingsView {
    const each = <Shown>(group: object, show: (value: string) => Shown): Record<string, Shown> =>
      Object.fromEntries(keysOf(group).map((key) => [key, show(get(key))]));
    return {
      preferences: each(PREFERENCES, String),
      choices: choices() as Record<string, string[]>,
      text_settings: each(TEXT_SETTINGS, String),
      credentials: each(CREDENTIALS, (secret) => ({ set: secret !== '', masked: mask(secret) })),
      locked: Object.keys(locked),
    };
  }

  function watch(log: Logger): () => void {
    function reload(): void {
      try {
        load();
        events.emit('change');
      } catch (error) {
        log.warn(`${(error as Error).message} The earlier settings stay in force.`);
      }
    }
    const paths = [configPath, authPath];
    for (const path of paths) watchFile(path, { interval: 1000, persistent: false }, reload);
    return () => {
      for (const path of paths) unwatchFile(path, reload);
    };
  }

  return {
    get,
    has: (key) => key in given,
    view,
    update,
    section: (key) => sections[key],
    saveSection(key, value) {
      writeSettingsFile(configPath, { ...readSettingsFile(configPath), [key]: value });
      load();
      events.emit('change');
    },
    onChange: (listener) => void events.on('change', listener),
    watch,
  };
}
