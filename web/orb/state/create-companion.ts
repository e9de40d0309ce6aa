import type { ServerEvent } from '../../../src/protocol/frames.ts';
import type { Status } from '../../../src/protocol/status.ts';
import { remembered } from '../../shared/remembered.ts';
import { request } from '../../shared/request.ts';
import { createMicrophone, type MicrophoneState } from '../audio/create-microphone.ts';
import { createPlayer } from '../audio/create-player.ts';
import { loudness } from '../audio/loudness.ts';
import { createSocket, type Link } from '../net/create-socket.ts';
import { watchStatus } from '../net/watch-status.ts';
import { applyEvent, type Conversation, closeApproval, disconnect, emptyConversation } from './conversation.ts';
import { createScreenShare } from './create-screen-share.ts';
import { holdSpaceToTalk } from './hold-space-to-talk.ts';

/** How long sound may take to start before the browser is taken to be waiting for a click. */
const AUTOPLAY_WAIT_MS = 600;

export interface CompanionState {
  conversation: Conversation;
  link: Link;
  status?: Status;
  microphone: MicrophoneState;
  muted: boolean;
  /** The talk key is down. */
  held: boolean;
  /** The chosen microphone; empty for the system's own choice. */
  deviceId: string;
  sharingScreen: boolean;
  needsClick: boolean;
  draft: string;
  /** Typed without a connection, and sent when there is one. */
  queued: string[];
  /** Sent, but not yet echoed by the server. */
  sending: string[];
}

export interface Companion {
  state(): CompanionState;
  subscribe(listener: () => void): () => void;
  /** The loudness of both voices right now, from 0 to 1. It changes too often to be state. */
  levels(): { owner: number; reply: number };
  isPlaying(): boolean;
  setDraft(draft: string): void;
  sendDraft(): void;
  setMuted(muted: boolean): void;
  hold(down: boolean): void;
  chooseMicrophone(deviceId: string): void;
  shareScreen(on: boolean): void;
  answer(requestId: string, approve: boolean): void;
  dismissToast(key: number): void;
  dismissSecret(id: string): void;
  dismissError(): void;
  newChat(): Promise<void>;
  reconnect(): void;
  retryMicrophone(): void;
  retryModels(): Promise<void>;
  refreshStatus(): Promise<void>;
  /** Works only during a click or a key press, unless the browser already allows sound. */
  startSound(): void;
}

/** Joins the socket, the microphone and the loudspeaker into one state for the page to show. */
export function createCompanion(): Companion {
  const savedMute = remembered('localStorage', 'beckon.muted');
  const savedDevice = remembered('localStorage', 'beckon.microphone');
  const savedDraft = remembered('sessionStorage', 'beckon.draft');
  const listeners = new Set<() => void>();
  let state: CompanionState = {
    conversation: emptyConversation,
    link: 'connecting',
    microphone: 'off',
    muted: savedMute.read() === 'true',
    held: false,
    deviceId: savedDevice.read(),
    sharingScreen: false,
    needsClick: false,
    draft: savedDraft.read(),
    queued: [],
    sending: [],
  };
  let ownerLevel = 0;

  const context = new AudioContext({ latencyHint: 'interactive' });
  const player = createPlayer(context);
  const socket = createSocket({ onEvent, onLink });
  const microphone = createMicrophone(context, {
    onFrame(frame: Int16Array<ArrayBuffer>): void {
      if (isOpenMic()) socket.sendAudio(frame);
      ownerLevel = isOpenMic() ? Math.max(loudness(frame, 32_768), 0.9 * ownerLevel) : 0;
    },
    deviceId: () => state.deviceId,
    onState(next: MicrophoneState): void {
      ownerLevel = 0;
      update({ microphone: next });
      // Most browsers allow sound without a click once a page is recording.
      if (next === 'live') startSound();
    },
  });
  const refreshStatus = watchStatus((status) => {
    const wasOpen = isOpenMic();
    update({ status });
    steerMicrophone();
    if (wasOpen !== isOpenMic()) tellMute();
  });
  const screen = createScreenShare((on) => {
    update({ sharingScreen: on });
    socket.send({ type: 'screen_share', on });
  });

  const isPushMode = (): boolean => state.status?.listen_mode === 'push';
  const isOpenMic = (): boolean => !state.muted && (state.held || !isPushMode());
  const tellMute = (): void => void socket.send({ type: 'mic_mute', muted: !isOpenMic() });

  function setMuted(muted: boolean): void {
    savedMute.write(String(muted));
    update({ muted });
    steerMicrophone();
    tellMute();
  }

  function hold(held: boolean): void {
    if (held === state.held) return;
    update({ held });
    tellMute();
  }

  function update(change: Partial<CompanionState>): void {
    state = { ...state, ...change };
    for (const listener of listeners) listener();
  }

  function show(event: ServerEvent): void {
    const conversation = applyEvent(state.conversation, event, Date.now());
    if (conversation !== state.conversation) update({ conversation });
  }

  function steerMicrophone(): void {
    microphone.want(state.status?.voice === true && state.link === 'open' && !state.muted);
  }

  function checkSound(): void {
    update({ needsClick: state.status?.voice === true && context.state !== 'running' });
  }

  function startSound(): void {
    if (context.state === 'running' || !state.status?.voice) return;
    void context.resume();
    setTimeout(checkSound, AUTOPLAY_WAIT_MS);
  }

  function sendQueued(): void {
    for (const command of state.queued) socket.send({ type: 'command', command });
    update({ queued: [], sending: [...state.sending, ...state.queued] });
  }

  /** These may have arrived, and sending them again could do a thing twice. The owner gets them back instead. */
  function takeBackUnconfirmed(): void {
    update({ draft: [...state.sending, state.draft].filter(Boolean).join('\n'), sending: [] });
  }

  function onLink(link: Link): void {
    if (link === 'open') {
      update({ link });
      tellMute();
      if (state.sharingScreen) socket.send({ type: 'screen_share', on: true });
      sendQueued();
      void refreshStatus();
    } else {
      player.stop();
      takeBackUnconfirmed();
      update({ link, conversation: disconnect(state.conversation) });
    }
    steerMicrophone();
  }

  function onEvent(event: ServerEvent): void {
    switch (event.type) {
      case 'audio_chunk':
        player.play(event.data);
        return;
      case 'duck':
        player.duck(event.on);
        return;
      case 'mute':
        // In `push` mode, a system shortcut for `beckon mute` works as the talk key.
        if (isPushMode() && !state.muted) hold(!event.muted);
        else setMuted(event.muted);
        return;
      case 'settings_changed':
        void refreshStatus();
        return;
      case 'screen_request': {
        const image = screen.frame();
        if (image) socket.send({ type: 'screen_frame', request_id: event.request_id, image });
        return;
      }
      case 'caption':
      case 'audio_end':
        player.cue(() => show(event));
        return;
      case 'audio_start':
        if (state.conversation.phrases.length > 0) player.flush();
        player.begin(event.sampleRate);
        player.duck(false);
        startSound();
        break;
      case 'thinking_start':
        player.flush();
        break;
      case 'transcript':
        player.stop();
        update({ sending: state.sending.slice(state.sending.indexOf(event.text) + 1) });
        break;
      case 'confirmation_timeout':
        // A typed yes or no is acknowledged by the closing of the question.
        update({ sending: [] });
        break;
      case 'interrupt':
        player.stop();
        break;
      case 'error':
        player.flush();
        player.stop();
        takeBackUnconfirmed();
        break;
    }
    show(event);
  }

  async function post(path: string): Promise<void> {
    await request('POST', path).catch(({ message }: Error) => {
      update({ conversation: { ...state.conversation, error: { type: 'error', kind: 'generic', message } } });
    });
  }

  context.onstatechange = checkSound;
  for (const gesture of ['click', 'keydown']) addEventListener(gesture, startSound);
  addEventListener('pagehide', () => {
    savedDraft.write([...state.sending, ...state.queued, state.draft].filter(Boolean).join('\n'));
  });
  holdSpaceToTalk(isPushMode, hold);
  socket.connect();

  return {
    state: () => state,
    subscribe(listener: () => void): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    levels: () => ({ owner: ownerLevel, reply: player.level() }),
    isPlaying: player.isPlaying,
    setDraft: (draft) => update({ draft }),
    sendDraft(): void {
      update({ draft: '', queued: [...state.queued, state.draft.trim()] });
      if (state.link === 'open') sendQueued();
      else socket.connect();
    },
    setMuted,
    hold,
    chooseMicrophone(deviceId: string): void {
      savedDevice.write(deviceId);
      update({ deviceId });
      if (state.microphone !== 'off') microphone.retry();
    },
    shareScreen: (on) => void (on ? screen.start() : screen.stop()),
    answer(requestId: string, approve: boolean): void {
      socket.send({ type: 'confirmation_response', request_id: requestId, approve });
      update({ conversation: closeApproval(state.conversation, requestId) });
    },
    dismissToast(key: number): void {
      const toasts = state.conversation.toasts.filter((toast) => toast.key !== key);
      update({ conversation: { ...state.conversation, toasts } });
    },
    dismissSecret(id: string): void {
      const secrets = state.conversation.secrets.filter((secret) => secret.id !== id);
      update({ conversation: { ...state.conversation, secrets } });
    },
    dismissError: () => update({ conversation: { ...state.conversation, error: undefined } }),
    newChat: () => post('/api/sessions'),
    reconnect: socket.connect,
    retryMicrophone: microphone.retry,
    retryModels: () => post('/api/models/retry').then(refreshStatus),
    refreshStatus,
    startSound,
  };
}
