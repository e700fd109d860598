"""Wires the rooms together from the settings."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import structlog
from redis.asyncio import Redis
from redis.exceptions import RedisError
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from askmart.settings import Settings, SettingsError, reveal
from askmart.source import limits, open_sources
from askmart.uploads import build_loader
from bot.access.policy import AccessFile, Policy, read_access_file
from bot.conversation.conversation import Conversation
from bot.conversation.services import ChatSettings, Services, real_time
from bot.conversation.upkeep import Upkeep
from bot.runtime.errors import StoreDown
from bot.runtime.network import trusted
from bot.speech.transcription import Speech
from bot.state import redis_connection
from bot.state.cache import RedisCache
from bot.state.live_config import DataSource, LiveConfig
from bot.state.sessions import State
from bot.store.database import Store
from bot.store.journal import Journal
from knowledge.cards import CardError
from knowledge.rights import Role
from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner
from pipeline.turn.context import Context
from warehouse.protocol import Warehouse, WarehouseDown

if TYPE_CHECKING:
    from knowledge.embeddings import Embedder
    from pipeline.model.planner import ModelPlanner

log = structlog.get_logger()


@dataclass(frozen=True)
class App:
    settings: Settings
    conversation: Conversation
    redis: Redis
    store: Store
    pipeline: Pipeline
    runner: Runner
    model: "ModelPlanner | None"
    services: Services

    @property
    def warehouse(self) -> Warehouse:
        return self.services.live.source.warehouse

    @property
    def today(self) -> date:
        return self.services.settings.day_of(self.services.clock())

    def role(self, name: str) -> Role:
        """The one that a command's --role names."""
        roles = self.services.live.policy.roles
        if name not in roles:
            raise SettingsError(f"--role: there is no role {name!r}; there are {', '.join(roles)}")
        return roles[name].role

    async def context(self, language: str = "en") -> Context:
        """With every right, the admins' additions and the approved examples."""
        await self.services.live.follow(await self.services.state.stamps())
        return Context(await self.services.live.view(Role()), self.today, language)


@asynccontextmanager
async def open_app(
    settings: Settings, clock: Callable[[], datetime] = real_time, *, load: bool = True
) -> AsyncIterator[App]:
    """A wrong setting, card or access file raises. A service that is down does not: it is tried again when needed."""
    async with AsyncExitStack() as stack:
        find_source = await stack.enter_async_context(open_sources(settings))
        redis = connect_redis(settings)
        stack.push_async_callback(redis.aclose)
        store = open_store(settings)
        stack.push_async_callback(store.close)
        journal = Journal(store)
        stack.push_async_callback(journal.close)

        state = State(redis, timedelta(hours=settings.dialog_hours), timedelta(days=settings.button_days))
        cache = RedisCache(redis, settings.cache_seconds)

        def follow_source(source: DataSource) -> None:
            runner.warehouse = source.warehouse

        live = LiveConfig(find_source, lambda: read_policy(settings), store, state, cache, follow_source)
        runner = Runner(live.source.warehouse, limits(settings), settings.concurrent_queries, cache)
        model, files = build_model(settings), settings.data_dir.absolute() / "answers"
        files.mkdir(exist_ok=True)
        pipeline = Pipeline(runner, files, model)
        speech, is_member = build_speech(settings), await _membership(settings, stack)
        chat_settings, loader = (
            _chat_settings(settings, live),
            build_loader(settings, files, model.client if model else None),
        )
        services = Services(
            chat_settings, live, state, store, journal, pipeline, runner, files, clock, speech, is_member, loader
        )
        conversation = Conversation(services, Upkeep(services, live.source.cache_dir / "upkeep"))
        app = App(settings, conversation, redis, store, pipeline, runner, model, services)
        if load:
            await load_knowledge(app)
        yield app


async def load_knowledge(app: App) -> None:
    """The first time, this reads every dimension's values from the warehouse, which can take minutes."""
    try:
        await app.context()
    except (RedisError, StoreDown, WarehouseDown) as error:
        names = {StoreDown: "STORE_URL", WarehouseDown: "WAREHOUSE_URL"}
        log.warning(f"{names.get(type(error), 'REDIS_URL')}: {' '.join(str(error).split())}")
    except CardError as error:
        if not app.services.live.stored.batches:
            raise
        log.error(f"{error} (if a card sent from the chat is at fault, undo it with /additions)")


def connect_redis(settings: Settings) -> Redis:
    try:
        return redis_connection.connect(reveal(settings.redis_url))
    except ValueError as error:
        raise SettingsError(f"REDIS_URL: {error}") from None


def open_store(settings: Settings) -> Store:
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    default = URL.create("sqlite", database=str(settings.data_dir.absolute() / "store.sqlite"))
    # The wheel carries the migrations inside this package; a checkout has them beside it.
    package = Path(__file__).parent
    migrations = package / "migrations" if (package / "migrations").is_dir() else package.parent / "migrations"
    try:
        return Store(make_url(reveal(settings.store_url) or default), migrations)
    except (ArgumentError, ValueError):
        raise SettingsError("STORE_URL: must be postgresql://user:password@host/database or sqlite:///file") from None


def read_policy(settings: Settings) -> Policy:
    file = read_access_file(settings.access_file) if settings.access_file else AccessFile()
    return Policy(settings.user_ids, settings.admin_ids, file)


def build_speech(settings: Settings) -> Speech | None:
    if not (settings.speech_base_url and settings.speech_model):
        return None
    key = reveal(settings.speech_api_key)
    return Speech(settings.speech_base_url, settings.speech_model, key, trusted(settings.ca_file))


async def _membership(settings: Settings, stack: AsyncExitStack) -> Callable[[str, str], Awaitable[bool]] | None:
    if not (settings.mattermost_url and (token := reveal(settings.mattermost_token))):
        return None
    from bot.mattermost.client import open_client
    from bot.mattermost.members import is_member

    client = await stack.enter_async_context(open_client(settings.mattermost_url, token, trusted(settings.ca_file)))
    return partial(is_member, client)


def build_model(settings: Settings) -> "ModelPlanner | None":
    if not (settings.llm_base_url and settings.llm_model):
        return None
    from knowledge.retrieval import Retriever
    from pipeline.model.client import Endpoint
    from pipeline.model.planner import ModelPlanner

    key = reveal(settings.llm_api_key) or ""
    sampling = (settings.llm_temperature, settings.llm_max_tokens, settings.llm_thinking, settings.llm_extra)
    endpoint = Endpoint(settings.llm_base_url, settings.llm_model, key, settings.llm_seconds, *sampling)
    embedder = _embedder(settings, settings.llm_base_url)
    return ModelPlanner(endpoint, Retriever(embedder, settings.data_dir / "cache", settings.chroma_url))


def _embedder(settings: Settings, model_url: str) -> "Embedder":
    from knowledge.embeddings import Lexical, Local, Remote

    name, url = settings.embeddings_model, settings.embeddings_base_url or model_url
    if name is None:
        return Lexical()
    if name.startswith("local:"):
        try:
            return Local(name.removeprefix("local:"))
        except ValueError as error:
            raise SettingsError(f"EMBEDDINGS_MODEL: {error}") from None
    # The model's key goes to no other address than its own.
    key = settings.embeddings_api_key or (settings.llm_api_key if url == model_url else None)
    return Remote(url, name, reveal(key) or "")


def _chat_settings(settings: Settings, live: LiveConfig) -> ChatSettings:
    return ChatSettings(
        zone=settings.timezone,
        source=lambda: live.source,
        language=settings.default_language,
        message_chars=settings.max_message_chars,
        questions_per_minute=settings.questions_per_minute,
        journal_life=timedelta(days=settings.journal_days),
        refresh_every=timedelta(hours=settings.refresh_hours),
        alert_hour=settings.alert_hour,
    )
