import re
from pathlib import Path

import pytest

from askmart.settings import Settings, SettingsError, load_settings

CHECKOUT = Path(__file__).parents[2]
CLEAN = "# Настройки\nUSER_IDS=1,2\nTIMEZONE=Europe/Moscow\nLLM_API_KEY=\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content):
        Path(".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings()

    return load


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.partition("\n")[2].encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        "export USER_IDS = '1, 2,'\ntimezone=\"Europe/Moscow\"  # ours\nPOSTGRES_PASSWORD=other",
    ],
)
def test_env_is_read_however_it_was_saved(load, content):
    settings = load(content)
    assert (settings.user_ids, settings.timezone.key, settings.llm_api_key) == ({"1", "2"}, "Europe/Moscow", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("cp1251"), "UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("\n\nUSER_IDS: 1", "line 3: expected NAME=value"),
        ("ACCES_FILE=a", "did you mean ACCESS_FILE"),
        ("ACCESS_FILE=absent.yaml", "ACCESS_FILE"),
        ("USER_IDS=@anna", "USER_IDS: must be numeric"),
        ("TIMEZONE=Moscow", "TIMEZONE"),
        ("TODAY=19.06.2025", "TODAY"),
        ("MAX_ROWS=0", "MAX_ROWS"),
        ("DEFAULT_LANGUAGE=de", "ru or en"),
        ("REDIS_URL=http://:hunter2@localhost", "REDIS_URL: must start with redis://"),
        ("STORE_URL=postgresql://a:hunter2/@localhost/b", "STORE_URL"),
        ("LLM_MODEL=qwen\nLLM_API_KEY=hunter2", "LLM_BASE_URL must be set"),
    ],
)
def test_a_wrong_setting_gets_one_line(load, content, message):
    with pytest.raises(SettingsError, match=message) as raised:
        load(content)
    assert not re.search(r"\n|hunter2", str(raised.value))


def test_secrets_are_not_printed(load):
    names = {"WAREHOUSE_URL": "postgresql", "STORE_URL": "postgresql", "REDIS_URL": "redis", "CHROMA_URL": "http"}
    settings = load("TELEGRAM_TOKEN=hunter2\n" + "".join(f"{k}={v}://a:hunter2@localhost\n" for k, v in names.items()))
    assert "hunter2" not in f"{settings} {settings!r}"


def test_loaded_files_take_the_place_of_the_demo(tmp_path):
    settings = Settings(data_dir=tmp_path)
    assert settings.demo
    settings.files_database.touch()
    assert not settings.demo


@pytest.mark.parametrize(("file", "pattern"), [(".env.example", r"^#[A-Z_]+="), ("docs/settings.md", r"^\| `[^|]+")])
def test_every_setting_is_listed(file, pattern):
    entries = re.findall(pattern, (CHECKOUT / file).read_text(encoding="utf-8"), re.MULTILINE)
    assert set(re.findall(r"[A-Z_]+", " ".join(entries))) == {name.upper() for name in Settings.model_fields}
