"""Writes the demo meeting's two sides. Needs `pip install piper-tts huggingface_hub` and ffmpeg.

The voices are Piper's en_US-john-medium and en_US-ljspeech-medium, both trained on public-domain recordings.
"""

import subprocess
import wave
from pathlib import Path

from huggingface_hub import hf_hub_download
from piper import PiperVoice

VOICES = {"microphone": "john", "system": "ljspeech"}
LINES = [
    ("microphone", "Good morning. Are we ready to launch the new website on Friday?"),
    ("system", "Almost. The payment page still fails on older phones."),
    ("microphone", "How long will it take to fix that?"),
    ("system", "Two more days. I would rather move the launch to Tuesday."),
    ("microphone", "Agreed. We launch on Tuesday, and I will tell the sales team today."),
    ("system", "Thank you. I will send the new budget before lunch."),
]
PAUSE = bytes(2 * 16000 * 9 // 10)


def load(name):
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json")))


def speak(voice, text):
    spoken = b"".join(chunk.audio_int16_bytes for chunk in voice.synthesize(text))
    resample = f"ffmpeg -v error -f s16le -ar {voice.config.sample_rate} -i - -af volume=0.6 -ar 16000 -f s16le -"
    return subprocess.run(resample.split(), input=spoken, capture_output=True, check=True).stdout


voices = {side: load(name) for side, name in VOICES.items()}
tracks = {side: PAUSE for side in VOICES}
for speaker, text in LINES:
    speech = speak(voices[speaker], text)
    for side in tracks:
        tracks[side] += (speech if side == speaker else bytes(len(speech))) + PAUSE

for side, samples in tracks.items():
    with wave.open(str(Path(__file__).with_name(f"{side}.wav")), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(samples)
