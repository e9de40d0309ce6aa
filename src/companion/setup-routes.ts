import type { LanguageModel } from '../agent/language-model.ts';
import { isConfigured, modelChoice } from '../agent/model-choice.ts';
import { readPrompt } from '../agent/read-prompt.ts';
import { combinedStatus, type Slot } from '../models/slot.ts';
import { type ModelCheck, modelCheck, settingsChange, settingsSaved, settingsView } from '../protocol/settings.ts';
import { type Status, status } from '../protocol/status.ts';
import type { Listener } from '../server/create-listener.ts';
import type { Settings } from '../settings/settings.ts';
import { errorEvent } from './error-event.ts';
import type { ReplyTimes } from './reply-times.ts';

export interface SetupParts {
  settings: Settings;
  model: Slot<LanguageModel>;
  /** Empty when Beckon runs without a voice. */
  speech: Slot<unknown>[];
  speculation: Status['speculation'];
  replyTimes: ReplyTimes;
  publicUrl(): string;
}

const CHECK_TIMEOUT_MS = 60_000;

export function readStatus({ settings, model, speech, speculation, replyTimes, publicUrl }: SetupParts): Status {
  const choice = modelChoice(settings);
  return {
    configured: isConfigured(choice),
    provider: choice.provider,
    audio_ready: combinedStatus(speech).ready,
    models: combinedStatus([model, ...speech]),
    voice: speech.length > 0,
    public_url: publicUrl(),
    listen_mode: settings.get('LISTEN_MODE'),
    reply_ms: replyTimes.summary(),
    first_run: !settings.has('LLM_PROVIDER'),
    speculation,
  };
}

async function checkModel(slot: Slot<LanguageModel>): Promise<ModelCheck> {
  const signal = AbortSignal.timeout(CHECK_TIMEOUT_MS);
  const messages = [{ role: 'user' as const, text: readPrompt('connection-check') }];
  try {
    await slot.use(
      (model) => Array.fromAsync(model.stream({ system: '', messages, tools: [], maxOutputTokens: 16 }, signal)),
      signal,
    );
    return { ok: true };
  } catch (error) {
    if (signal.aborted) return { ok: false, kind: 'network', message: 'The model gave no answer within a minute.' };
    const { kind, message } = errorEvent(error);
    return { ok: false, kind, message };
  }
}

/** Status and settings. */
export function setupRoutes(app: Listener, parts: SetupParts): void {
  const { settings, model, speech } = parts;

  app.get('/api/status', { schema: { response: { 200: status } } }, () => readStatus(parts));

  app.post('/api/models/retry', { schema: { response: { 200: status } } }, () => {
    for (const slot of [model, ...speech]) slot.refresh();
    return readStatus(parts);
  });

  app.get('/api/settings', { schema: { response: { 200: settingsView } } }, () => settings.view());

  app.put('/api/settings', { schema: { body: settingsChange, response: { 200: settingsSaved } } }, ({ body }) => {
    settings.update(body);
    return { saved: true as const, restart_required: false };
  });

  app.post('/api/settings/test', { schema: { response: { 200: modelCheck } } }, () => checkModel(model));
}
