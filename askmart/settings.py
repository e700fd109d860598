"""Every setting, read from the environment and from `.env`."""

import json
import re
import ssl
from contextlib import suppress
from datetime import date
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.access import ids
from pipeline.language.texts import LANGUAGES

ENV_FILE = Path(".env")


class SettingsError(Exception):
    """One line that names the setting and the cause, and never holds its value."""


def scheme(*allowed: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        try:
            url = urlsplit(value if isinstance(value, str) else value.get_secret_value())
            hosts = url.netloc.rpartition("@")[2]
            for host in hosts.split(",") if url.scheme.endswith("+sentinel") else [hosts]:
                _ = urlsplit(f"//{host}").port
        except ValueError:
            raise ValueError("is not a valid URL; percent-encode the special characters of a password") from None
        if url.scheme not in allowed:
            raise ValueError("must start with " + " or ".join(f"{name}://" for name in allowed))
        return value

    return AfterValidator(check)


def split_ids(value: Any) -> Any:
    written = value.replace(",", " ").replace(";", " ").split() if isinstance(value, str) else map(str, value)
    people = [ids.person(each) for each in written]
    if not all(people):
        raise ValueError(
            "must be numeric user ids, or mattermost:ID, with commas between them; the bot tells a stranger their id"
        )
    return people


def certificates(file: Path) -> Path:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except OSError:
        raise ValueError("must be a readable file of certificates in PEM format") from None
    return file


def known_zone(value: Any) -> Any:
    try:
        return ZoneInfo(value) if isinstance(value, str) else value
    except (KeyError, ValueError, OSError):
        raise ValueError("must be a name from the tz database, such as Europe/Moscow") from None


def iso_date(value: Any) -> Any:
    try:
        return date.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError("must be a date written as 2025-06-19") from None


def json_object(value: Any) -> Any:
    with suppress(ValueError):
        value = json.loads(value) if isinstance(value, str) else value
    if not isinstance(value, dict):
        raise ValueError('must be a JSON object, such as {"top_p": 0.8}')
    return value


def header_safe(secret: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret.get_secret_value()):
        raise ValueError("must be 1 to 256 Latin letters, digits, _ or -")
    return secret


HOME = BeforeValidator(lambda path: Path(path).expanduser())
Http = Annotated[str, scheme("http", "https")]
Ids = Annotated[frozenset[str], NoDecode, BeforeValidator(split_ids)]
Port = Annotated[int, Field(ge=1, le=65535)]


class Settings(BaseSettings):
    """Each field is the variable of the same name in capitals. docs/settings.md says what they mean."""

    model_config = SettingsConfigDict(
        frozen=True,
        extra="ignore",
        env_ignore_empty=True,
        env_file_encoding="utf-8-sig",
        hide_input_in_errors=True,
        str_strip_whitespace=True,
    )

    warehouse_url: SecretStr | None = None
    knowledge_dir: Annotated[Path, HOME] | None = None
    data_dir: Annotated[Path, HOME] = Path("~/.askmart")
    timezone: Annotated[ZoneInfo, BeforeValidator(known_zone)] = ZoneInfo("UTC")
    today: Annotated[date, BeforeValidator(iso_date)] | None = None
    alert_hour: Annotated[int, Field(ge=0, le=23)] = 8
    default_language: str = "ru"

    llm_base_url: Http | None = Field(default=None, repr=False)
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    llm_seconds: PositiveFloat = 60
    llm_temperature: NonNegativeFloat | None = None
    llm_max_tokens: PositiveInt = 4096
    llm_thinking: bool = False
    llm_extra: Annotated[dict[str, Any], NoDecode, BeforeValidator(json_object)] = Field(default={}, repr=False)
    embeddings_model: str | None = None
    embeddings_base_url: Http | None = Field(default=None, repr=False)
    embeddings_api_key: SecretStr | None = None
    chroma_url: Http | None = Field(default=None, repr=False)
    speech_base_url: Http | None = Field(default=None, repr=False)
    speech_model: str | None = None
    speech_api_key: SecretStr | None = None

    redis_url: Annotated[SecretStr, scheme("redis", "rediss", "unix", "redis+sentinel", "rediss+sentinel")] | None = (
        None
    )
    store_url: Annotated[SecretStr, scheme("postgresql", "postgres", "sqlite")] | None = None

    telegram_token: SecretStr | None = None
    telegram_api_url: Http | None = Field(default=None, repr=False)
    telegram_proxy: Annotated[SecretStr, scheme("http", "socks5", "socks5h", "socks4")] | None = None
    mattermost_url: Http | None = Field(default=None, repr=False)
    mattermost_token: Annotated[SecretStr, AfterValidator(header_safe)] | None = None
    mattermost_buttons_url: Http | None = Field(default=None, repr=False)
    mattermost_buttons_host: str = "127.0.0.1"
    mattermost_buttons_port: Port = 8081
    ca_file: Annotated[FilePath, HOME, AfterValidator(certificates)] | None = None
    user_ids: Ids = frozenset()
    admin_ids: Ids = frozenset()
    access_file: Annotated[FilePath, HOME] | None = None
    quiet_seconds: NonNegativeFloat = 1.5
    webhook_url: Http | None = Field(default=None, repr=False)
    webhook_secret: Annotated[SecretStr, AfterValidator(header_safe)] | None = None
    webhook_host: str = "127.0.0.1"
    webhook_port: Port = 8080
    monitoring_host: str = "127.0.0.1"
    monitoring_port: Port | None = None
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"

    max_message_chars: PositiveInt = 1000
    questions_per_minute: PositiveInt = 20
    concurrent_queries: PositiveInt = 8
    query_seconds: PositiveFloat = 60
    max_rows: PositiveInt = 50_000
    max_megabytes: PositiveInt = 64

    cache_seconds: NonNegativeInt = 300
    dialog_hours: PositiveInt = 24
    button_days: PositiveInt = 7
    journal_days: PositiveInt = 90
    refresh_hours: NonNegativeFloat = 24

    @field_validator("default_language")
    @classmethod
    def _is_supported(cls, language: str) -> str:
        if language.lower() not in LANGUAGES:
            raise ValueError("must be " + " or ".join(LANGUAGES))
        return language.lower()

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needs = {"llm_base_url": "llm_model", "webhook_url": "webhook_secret"}
        for one, other in (("mattermost_url", "mattermost_token"), ("speech_base_url", "speech_model")):
            needs |= {one: other, other: one}
        for name, needed in needs.items():
            if getattr(self, name) and not getattr(self, needed):
                raise ValueError(f"{name.upper()} is set, so {needed.upper()} must be set too")
        # Without this, a forgotten address would send the company's questions to a public service.
        if self.llm_model and not self.llm_base_url:
            raise ValueError("LLM_MODEL is set, so LLM_BASE_URL must be set too")
        return self

    @property
    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]

    @property
    def files_database(self) -> Path:
        """Where `askmart onboard FILE` loads data while WAREHOUSE_URL is unset."""
        return self.data_dir / "warehouse.duckdb"

    @property
    def cards_dir(self) -> Path:
        """Where the cards of the company's own tables are."""
        return self.knowledge_dir or self.data_dir / "knowledge"

    @property
    def demo(self) -> bool:
        return self.warehouse_url is None and not self.files_database.exists()


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def load_settings() -> Settings:
    """The environment, over `.env` in the current folder. Raises SettingsError."""
    if ENV_FILE.is_file():
        _check_lines(ENV_FILE)
    try:
        return Settings(_env_file=ENV_FILE)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise SettingsError(f"{str(first['loc'][0]).upper()}: {cause}" if first["loc"] else cause) from None


def _check_lines(path: Path) -> None:
    """dotenv skips what it cannot read, and a skipped line would silently leave a default in force."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SettingsError(f"{path} must be saved as UTF-8") from None
    for line in parse_stream(StringIO(text)):
        blanks = len(line.original.string) - len(line.original.string.lstrip("\n"))
        where = f"{path}, line {line.original.line + blanks}"
        if line.error or (line.key and (line.value is None or not line.key.isidentifier())):
            raise SettingsError(f"{where}: expected NAME=value")
        name = (line.key or "").lower()
        if name not in Settings.model_fields and (meant := get_close_matches(name, Settings.model_fields, 1, 0.9)):
            raise SettingsError(f"{where}: there is no setting {line.key}; did you mean {meant[0].upper()}?")
