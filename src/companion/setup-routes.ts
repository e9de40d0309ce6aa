import { checkModel } from '../agent/check-model.ts';
import type { LanguageModel } from '../agent/language-model.ts';
import { isConfigured, modelChoice } from '../agent/model-choice.ts';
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

async function testModel(slot: Slot<LanguageModel>): Promise<ModelCheck> {
  try {
    await checkModel(slot);
    return { ok: true };
  } catch (error) {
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

  app.post('/api/settings/test', { schema: { response: { 200: modelCheck } } }, () => testModel(model));
}
