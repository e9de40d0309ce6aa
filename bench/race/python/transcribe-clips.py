"""Prints faster-whisper's transcript of each whole clip, as a JSON list.

transcribe-clips.py MODEL_FOLDER CLIP...
"""

import json
import sys
import wave

import numpy as np
from faster_whisper import WhisperModel

model = WhisperModel(sys.argv[1], device="cpu", compute_type="int8")


def transcribe(path):
    with wave.open(path) as clip:
        audio = np.frombuffer(clip.readframes(clip.getnframes()), "int16") / np.float32(32768)
    return "".join(part.text for part in model.transcribe(audio, language="en")[0]).strip()


print(json.dumps([transcribe(path) for path in sys.argv[2:]]))
