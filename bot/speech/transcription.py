"""Speech to text, by an OpenAI-compatible `/audio/transcriptions` endpoint."""

import io
import ssl
from dataclasses import dataclass, field

from aiohttp import ClientError, ClientSession, ClientTimeout, FormData, TCPConnector
from pydantic import BaseModel, ValidationError
from tinytag import TinyTag, TinyTagException

from bot.conversation.messages import Document
from bot.runtime.errors import SpeechDown

MOST_SECONDS = 60
MOST_BYTES = 6 * 2**20  # A minute of uncompressed mono sound.
TIMEOUT = ClientTimeout(total=60)
UNREADABLE = (400, 415, 422)  # What servers answer to a file that they cannot decode.


class BadRecording(SpeechDown):
    """The endpoint has refused the request, most likely because of the sound in it."""


class _Transcript(BaseModel):
    text: str


@dataclass(frozen=True)
class Speech:
    base_url: str
    model: str
    key: str | None = field(repr=False)
    tls: ssl.SSLContext

    async def transcribe(self, recording: Document, hint: str = "") -> str:
        """The hint lists words that are likely to be said. Raises SpeechDown."""
        form = FormData({"model": self.model, "prompt": hint, "response_format": "json", "temperature": "0"})
        form.add_field("file", recording.content, filename=recording.name)  # Servers tell the format by the name.
        url = f"{self.base_url.rstrip('/')}/audio/transcriptions"
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            async with (
                ClientSession(connector=TCPConnector(ssl=self.tls), timeout=TIMEOUT, trust_env=True) as session,
                session.post(url, data=form, headers=headers) as response,
            ):
                body = await response.read()
        except (ClientError, TimeoutError) as error:
            raise SpeechDown(f"SPEECH_BASE_URL: {type(error).__name__}: {error}") from None
        if not response.ok:
            kind = BadRecording if response.status in UNREADABLE else SpeechDown
            raise kind(f"SPEECH_BASE_URL: {response.status} {body[:200].decode(errors='replace')}")
        try:
            return " ".join(_Transcript.model_validate_json(body).text.split())
        except ValidationError:
            raise SpeechDown("SPEECH_BASE_URL: the reply is not a transcript") from None


def is_too_long(size: int, seconds: float) -> bool:
    return size > MOST_BYTES or seconds > MOST_SECONDS


def seconds_of(recording: Document) -> float:
    """The length that the file itself gives, or 0 for a format that does not, such as a browser's WebM."""
    try:
        return TinyTag.get(file_obj=io.BytesIO(recording.content), tags=False).duration or 0
    except TinyTagException:
        return 0
