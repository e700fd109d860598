"""openai/whisper-base and a Piper voice behind OpenAI's two audio routes, for `scripts/measure_speech.py`.

It needs an environment of its own, with torch, transformers, piper-tts, av and aiohttp:

    python scripts/whisper_server.py PORT
"""

import io
import sys
import wave

import av
import numpy
from aiohttp import web
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from transformers import WhisperForConditionalGeneration, WhisperProcessor

MODEL = "openai/whisper-base"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SAMPLE_RATE = 16_000
HINT_TOKENS = 224


class Models:
    def __init__(self) -> None:
        self._processor = WhisperProcessor.from_pretrained(MODEL)
        self._whisper = WhisperForConditionalGeneration.from_pretrained(MODEL)
        self._voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json")))

    async def speak(self, request: web.Request) -> web.Response:
        recording = io.BytesIO()
        with wave.open(recording, "wb") as sound:
            self._voice.synthesize_wav((await request.json())["input"], sound)
        return web.Response(body=recording.getvalue(), content_type="audio/wav")

    async def transcribe(self, request: web.Request) -> web.Response:
        form = await request.post()
        file = form["file"]
        assert isinstance(file, web.FileField)
        mono = av.AudioResampler("flt", "mono", SAMPLE_RATE)
        frames = (each for frame in av.open(file.file, "r").decode(audio=0) for each in mono.resample(frame))
        samples = numpy.concatenate([frame.to_ndarray()[0] for frame in frames])
        features = self._processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        hint = self._processor.get_prompt_ids(form["prompt"], "pt")[:HINT_TOKENS] if form.get("prompt") else None
        [tokens] = self._whisper.generate(features, prompt_ids=hint, task="transcribe", max_new_tokens=60)
        return web.json_response({"text": self._processor.decode(tokens, skip_special_tokens=True)})


if __name__ == "__main__":
    models, application = Models(), web.Application(client_max_size=25 * 2**20)
    application.router.add_post("/v1/audio/speech", models.speak)
    application.router.add_post("/v1/audio/transcriptions", models.transcribe)
    web.run_app(application, host="127.0.0.1", port=int(sys.argv[1]))
