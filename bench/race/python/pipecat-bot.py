"""Pipecat's own starter pipeline with local models, behind the socket protocol that Beckon and Yumii speak.

pipecat-bot.py PORT MODEL_URL MODELS_FOLDER Piper|Kokoro VOICE
"""

import asyncio
import base64
import json
import sys
from pathlib import Path

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.websocket.server import SingleClientWebsocketServerParams, SingleClientWebsocketServerTransport
from pipecat.workers.runner import WorkerRunner

port, model_url, models, engine, voice = sys.argv[1:]


class Protocol(FrameSerializer):
    async def serialize(self, frame):
        if isinstance(frame, frames.OutputAudioRawFrame):
            return json.dumps({"type": "audio_chunk", "data": base64.b64encode(frame.audio).decode()})
        if isinstance(frame, frames.InterruptionFrame):
            return json.dumps({"type": "interrupt"})
        if isinstance(frame, frames.OutputTransportMessageUrgentFrame):
            return json.dumps(frame.message)

    async def deserialize(self, data):
        if isinstance(data, bytes):
            return frames.InputAudioRawFrame(audio=data, sample_rate=16000, num_channels=1)


def open_voice():
    """The voice and its own sample rate, so that nothing is resampled."""
    # By default Pipecat gives up on a sentence that takes 3 s to make.
    patient = {"stop_frame_timeout_s": 30}
    if engine == "Piper":
        from pipecat.services.piper.tts import PiperTTSService as Piper

        return Piper(download_dir=Path(models, "piper"), **patient, settings=Piper.Settings(voice=voice)), 22050
    from pipecat.services.kokoro.tts import KokoroTTSService as Kokoro

    files = {"model_path": f"{models}/kokoro/kokoro-v1.0.onnx", "voices_path": f"{models}/kokoro/voices-v1.0.bin"}
    return Kokoro(**files, **patient, settings=Kokoro.Settings(voice=voice)), 24000


async def main():
    params = SingleClientWebsocketServerParams(audio_in_enabled=True, audio_out_enabled=True, serializer=Protocol())
    transport = SingleClientWebsocketServerTransport(params, "127.0.0.1", int(port))
    # Sound leaves as soon as it is made. Paced, a late timer would count as a gap.
    transport.output()._write_audio_sleep = lambda: asyncio.sleep(0)
    whisper = WhisperSTTService.Settings(model=f"{models}/whisper/base")
    stt = WhisperSTTService(device="cpu", compute_type="int8", settings=whisper)
    llm = OpenAILLMService(api_key="unused", base_url=model_url, settings=OpenAILLMService.Settings(model="scripted"))
    tts, rate = open_voice()
    context = LLMContext()
    # Smart Turn v3 ends the turn by default.
    vad = SileroVADAnalyzer(params=VADParams(stop_secs=0.2))
    user, assistant = LLMContextAggregatorPair(context, user_params=LLMUserAggregatorParams(vad_analyzer=vad))
    pipeline = Pipeline([transport.input(), stt, user, llm, tts, transport.output(), assistant])
    worker = PipelineWorker(
        pipeline, params=PipelineParams(audio_out_sample_rate=rate), enable_rtvi=False, idle_timeout_secs=None
    )

    speaking = asyncio.Event()

    async def tell(**event):
        await transport.output().send_message(frames.OutputTransportMessageUrgentFrame(event))

    @user.event_handler("on_user_turn_message_added")
    async def answering(*_):
        speaking.clear()
        await tell(type="thinking_start")

    @tts.event_handler("on_tts_request")
    async def start_speaking(*_):
        if not speaking.is_set():
            speaking.set()
            await tell(type="audio_start", sampleRate=rate)

    @assistant.event_handler("on_assistant_turn_stopped")
    async def answered(_, message):
        if not message.interrupted:
            await tell(type="audio_end")

    @transport.event_handler("on_client_connected")
    async def start_chat(*_):
        context.set_messages([])

    @transport.event_handler("on_client_disconnected")
    async def hang_up(*_):
        await worker.queue_frame(frames.InterruptionFrame())

    runner = WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()


asyncio.run(main())
