"""Runs faster-whisper or WhisperLiveKit for peers.ts: a JSON request on standard input, a JSON answer in a file."""

import asyncio
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

RATE = 16000
request = json.load(sys.stdin)
folder = Path(request["folder"])
source, converted = folder / "whisper-base", folder / "whisper-base-int8"
cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def prepare():
    from ctranslate2.converters import TransformersConverter
    from huggingface_hub import snapshot_download

    snapshot_download("openai/whisper-base", local_dir=source, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    converter = TransformersConverter(str(source), copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(str(converted), quantization="int8", force=True)


def read(path):
    return np.fromfile(path, dtype=np.int16).astype(np.float32) / 32768


def files():
    """Greedy, batched, int8, without timestamps or fallback. Each worker takes files by itself."""
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    workers = request["workers"]
    model = WhisperModel(str(converted), compute_type="int8", cpu_threads=cores // workers, num_workers=workers)

    def transcribe(audio, language):
        options = dict(beam_size=1, batch_size=8, temperature=0, without_timestamps=True, language=language)
        return " ".join(segment.text for segment in BatchedInferencePipeline(model).transcribe(audio, **options)[0])

    transcribe(read(request["files"][0]["path"])[: 5 * RATE], "en")
    began = time.perf_counter()
    with ThreadPoolExecutor(workers) as pool:
        texts = list(pool.map(lambda file: transcribe(read(file["path"]), file.get("language")), request["files"]))
    return {"texts": texts, "wallMs": 1000 * (time.perf_counter() - began)}


async def stream():
    """Plays a file in real time straight into its processor, and notes each change of the confirmed text."""
    from whisperlivekit import AudioProcessor, TranscriptionEngine
    from whisperlivekit.whisper import _ALIGNMENT_HEADS

    weights = {
        "localagreement": dict(model_dir=str(converted)),
        "simulstreaming": dict(
            encoder_model_path=str(converted),
            decoder_model_path=str(source),
            custom_alignment_heads=_ALIGNMENT_HEADS["base"].decode(),
        ),
    }[request["policy"]]
    engine = TranscriptionEngine(
        backend_policy=request["policy"], backend="faster-whisper", lan="en", pcm_input=True,
        warmup_file=request["warmUp"], **weights,
    )
    processor = AudioProcessor(transcription_engine=engine)
    results = await processor.create_tasks()
    pcm = Path(request["path"]).read_bytes()
    began = time.perf_counter()

    async def play(step=2 * 512):
        for end in range(step, len(pcm) + 1, step):
            await asyncio.sleep(began + end / 2 / RATE - time.perf_counter())
            await processor.process_audio(pcm[end - step : end])
        await processor.process_audio(b"")

    playing = asyncio.create_task(play())
    updates = []
    async for result in results:
        text = " ".join(line["text"] or "" for line in result.to_dict()["lines"])
        if not updates or text != updates[-1]["text"]:
            updates.append({"atMs": 1000 * (time.perf_counter() - began), "text": text})
    await playing
    await processor.cleanup()
    return updates


tasks = {"prepare": prepare, "files": files, "stream": lambda: asyncio.run(stream())}
Path(request["answer"]).write_text(json.dumps(tasks[request["task"]]()))
