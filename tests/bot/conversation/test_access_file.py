import pytest

from bot.access.policy import Policy, read_access_file
from bot.runtime.errors import AccessError

CLEAN = "roles:\n  north:\n    rows: {region: [Север, NO]}\nusers:\n  3: north\ngroups:\n  -100: north\n"


def read(tmp_path, content):
    path = tmp_path / "access.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_access_file(path)


@pytest.mark.parametrize(
    "content",
    [CLEAN, CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), CLEAN.replace("\n", "\r\n"), CLEAN.replace("3", '"3"')],
)
def test_it_is_read_however_it_was_saved(tmp_path, content):
    file = read(tmp_path, content)
    assert file.roles["north"].rows == {"region": ("Север", "NO")}
    assert (file.users, file.groups) == ({"3": "north"}, {"-100": "north"})


def test_a_code_keeps_its_zeros(tmp_path):
    assert read(tmp_path, "roles: {a: {rows: {code: [007, 12]}}}").roles["a"].rows == {"code": ("007", 12)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1251"), "UTF-8"),
        (CLEAN.replace("  3: north", "  3: north\n  3: all"), "line 6"),
        (CLEAN.replace("  3: north", "  3: north\n  '3': all"), "line 6"),
        (CLEAN.replace("3: north", "3: nort"), "'nort'"),
        (CLEAN.replace("rows:", "row:"), "roles.north.row"),
        (CLEAN.replace("-100", "100"), "negative for a group"),
        (CLEAN.replace("3:", "'@anna':"), "an id is a number"),
        ("roles:\n  north:\n", "a role needs"),
        ("roles:\n  north:\n    tables:\n", "tables is blank"),
        ("roles:\n  all: {tables: [a]}\n", "built in"),
        (CLEAN.replace("  3:", "\t3:"), "line 5.*a tab"),
        ("version:\xa01\n# Roles\n" + CLEAN, "no-break space"),
        (CLEAN.replace("3: north", "3:"), "users.3: should be a name"),
        ("roles:\n  north:\n    hidden: cost\n", "hidden: should be a list"),
        ("", "expected the keys"),
        ("version: 2\n", "version"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, cause):
    with pytest.raises(AccessError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("user", "group", "grants", "role"),
    [
        ("1", None, {"1": None}, "admin"),
        ("2", None, {}, "all"),
        ("3", None, {}, "north"),
        ("9", None, {}, None),
        ("9", None, {"9": "north"}, "north"),
        ("2", None, {"2": None}, None),
        ("2", None, {"2": "a role since removed"}, None),
        ("1", "-100", {}, "north"),
        ("9", "-100", {}, "north"),
        ("2", "-100", {"2": None}, None),
        ("1", "-200", {}, None),
        ("1", "-100", {"-100": None}, None),
    ],
)
def test_who_has_which_role(tmp_path, user, group, grants, role):
    policy = Policy(frozenset("23"), frozenset("1"), read(tmp_path, CLEAN))
    rights = policy.rights(user, group, grants)
    assert rights.admin if role == "admin" else rights == policy.roles.get(role)
