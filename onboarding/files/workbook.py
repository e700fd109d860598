"""The sheets of a workbook. The modules in `formats/` each give the cells of one format."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from onboarding.files.formats.grid import Grid, Tab
from onboarding.files.messages import FileError, Note
from onboarding.files.sheet import Sheet

MAX_UNPACKED_BYTES = 400 * 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, TypeError, ValueError, ArithmeticError, EOFError)


def read_workbook(path: Path, wanted: Sequence[str], notes: list[Note]) -> list[Sheet]:
    """The visible and the wanted sheets that hold anything."""
    names, sheets = [], []
    try:
        # The libraries warn of styles and extensions that they skip, and only values matter here.
        with warnings.catch_warnings(action="ignore"):
            for tab in _tabs(path):
                names.append(tab.name)
                if tab.hidden and tab.name not in wanted:
                    notes.append(Note("hidden_sheet", name=tab.name))
                else:
                    sheets.append(_read(tab))
    except _DAMAGE as error:
        raise FileError(Note("damaged", error=error)) from None
    if absent := [name for name in wanted if name not in names]:
        raise FileError(Note("no_sheet", name=absent[0], names=", ".join(map(repr, names))))
    return [sheet for sheet in sheets if sheet.rows]


def _tabs(path: Path) -> Iterator[Tab]:
    """The content decides the format, as exporters often give an XLSX file the name of an XLS one."""
    # The imports wait until here because the libraries are slow to load.
    with path.open("rb") as file:
        is_archive = file.read(2) == b"PK"
    if not is_archive:
        from onboarding.files.formats import xls

        yield from xls.tabs(path)
        return
    with _Archive(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise FileError(Note("unpacks_too_large", megabytes=MAX_UNPACKED_BYTES // 2**20))
        from onboarding.files.formats import ods, xlsx

        yield from ods.tabs(archive) if ods.CONTENT in archive.namelist() else xlsx.tabs(path, archive)


def _read(tab: Tab) -> Sheet:
    grid = Grid()
    try:
        tab.fill(grid)
    except FileError as error:
        raise error.within(Note("in_sheet", name=tab.name)) from None
    return Sheet(tab.name, grid.rows())


class _Archive(zipfile.ZipFile):
    """Excel ignores the case of a part's name, and 1C relies on that: it writes xl/SharedStrings.xml."""

    def getinfo(self, name: str) -> zipfile.ZipInfo:
        same = (each for each in self.namelist() if each.replace("\\", "/").lower() == name.lower())
        return super().getinfo(next(same, name))
