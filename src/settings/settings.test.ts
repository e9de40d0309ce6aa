import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../test/support/folders.ts';
import { openSettings } from './settings.ts';

function homeWith(config) {
  const home = scratchFolder();
  writeFileSync(join(home, 'config.json'), config);
  return home;
}

test.each([
  '{"PERSONALITY": "genki"}',
  '\uFEFF{\r\n"PERSONALITY": "genki"\r\n}\r\n',
  '{"personality": " Genki ", }',
  '// mine\n{"PERSONALITY": "genki" /* for now */, "HITL_MODE": null, "LANGUAGE": ""}',
])('reads %j', (config) => {
  const settings = openSettings(homeWith(config), {});
  expect([settings.get('PERSONALITY'), settings.get('HITL_MODE'), settings.get('LANGUAGE')]).toEqual([
    'genki',
    'external',
    'en',
  ]);
});

test.each([
  ['[]', /one object/],
  ['{"PERSONALITY": "genki", "personality": "caring"}', /PERSONALITY twice/],
  ['{"PERSONALITY": ["genki"]}', /must be text/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
])('names what is wrong with %s', (config, message) => {
  expect(() => openSettings(homeWith(config), {})).toThrow(message);
});

test('the environment wins, and its value may be sent back unchanged', () => {
  const settings = openSettings(homeWith('{"PERSONALITY": "genki"}'), { BECKON_PERSONALITY: 'kuudere' });
  settings.update({ preferences: { PERSONALITY: 'kuudere', HITL_MODE: 'never' } });
  expect([settings.get('PERSONALITY'), settings.get('HITL_MODE')]).toEqual(['kuudere', 'never']);
});

test('saving keeps what else is in the file, and never writes over a damaged one', () => {
  const home = homeWith('{"FROM_LATER": {"a": 1}}');
  const path = join(home, 'config.json');
  const settings = openSettings(home, {});
  settings.update({ preferences: { HITL_MODE: 'always' }, credentials: { GROQ_API_KEY: 'k' } });
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ FROM_LATER: { a: 1 }, HITL_MODE: 'always' });
  writeFileSync(path, '{"HITL');
  expect(() => settings.update({ preferences: { HITL_MODE: 'never' } })).toThrow(/damaged/);
  expect([readFileSync(path, 'utf8'), settings.get('HITL_MODE')]).toEqual(['{"HITL', 'always']);
});

test('an empty credential keeps the old one, and null removes it', () => {
  const settings = openSettings(scratchFolder(), {});
  settings.update({ credentials: { GROQ_API_KEY: 'k' } });
  settings.update({ credentials: { GROQ_API_KEY: '' } });
  expect(settings.get('GROQ_API_KEY')).toBe('k');
  settings.update({ credentials: { GROQ_API_KEY: null } });
  expect(settings.get('GROQ_API_KEY')).toBe('');
});

test('a key stays with its host', () => {
  const settings = openSettings(scratchFolder(), {});
  const point = (CUSTOM_BASE_URL, credentials = {}) => {
    settings.update({ text_settings: { CUSTOM_BASE_URL }, credentials });
    return settings.get('CUSTOM_API_KEY');
  };
  expect(point('https://a.example/v1', { CUSTOM_API_KEY: 'a' })).toBe('a');
  expect(point('https://a.example/other/v1/')).toBe('a');
  expect(point('https://b.example/v1', { CUSTOM_API_KEY: 'b' })).toBe('b');
  expect(point('')).toBe('');

  const fixed = openSettings(homeWith('{"CUSTOM_BASE_URL": "https://a.example/v1"}'), { BECKON_CUSTOM_API_KEY: 'a' });
  expect(() => fixed.update({ text_settings: { CUSTOM_BASE_URL: 'https://b.example/v1' } })).toThrow(/another host/);
});

test('Ollama with a key and no address means its cloud', () => {
  const settings = openSettings(scratchFolder(), {});
  settings.update({ credentials: { OLLAMA_API_KEY: 'k' } });
  expect(settings.get('OLLAMA_BASE_URL')).toBe('https://ollama.com');
  settings.update({ text_settings: { OLLAMA_BASE_URL: '' } });
  expect(settings.get('OLLAMA_API_KEY')).toBe('k');

  const local = openSettings(scratchFolder(), {});
  local.update({ text_settings: { OLLAMA_BASE_URL: 'http://127.0.0.1:11434' }, credentials: { OLLAMA_API_KEY: 'k' } });
  expect(local.get('OLLAMA_BASE_URL')).toBe('http://127.0.0.1:11434');
});

test('follows edits to the file, and outlives a bad one', async () => {
  const home = homeWith('{}');
  const settings = openSettings(home, {});
  const warnings = [];
  onTestFinished(settings.watch({ warn: (message) => warnings.push(message) }));
  const keepSaving = (config, read) => () => {
    writeFileSync(join(home, 'config.json'), config);
    return read();
  };
  await expect.poll(keepSaving('{"PERSONALITY": "genki"}', () => settings.get('PERSONALITY'))).toBe('genki');
  await expect.poll(keepSaving('{"PERSONALITY', () => warnings[0])).toMatch(/damaged/);
  expect(settings.get('PERSONALITY')).toBe('genki');
});
