"""The far end of `/audio/transcriptions`, and recordings to send to it."""

import io
import wave
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer


def silence(seconds=1):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000 * seconds))
    return file.getvalue()


class SpeechServer:
    """Answers each request with the next of `replies`: a transcript, or an HTTP status."""

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    @asynccontextmanager
    async def serving(self):
        application = web.Application(client_max_size=25 * 2**20)
        application.router.add_post("/v1/audio/transcriptions", self._transcribe)
        async with TestServer(application) as server:
            self.settings = {"speech_base_url": str(server.make_url("/v1")), "speech_model": "whisper"}
            yield self

    async def _transcribe(self, request):
        form = dict(await request.post())
        file = form.pop("file")
        key = request.headers.get("Authorization")
        self.requests.append({**form, "name": file.filename, "content": file.file.read(), "key": key})
        reply = self.replies.pop(0)
        return web.Response(status=reply) if isinstance(reply, int) else web.json_response({"text": reply})
