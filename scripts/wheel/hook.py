"""Hatchling's build hook. pyproject.toml moves the rooms under `askmart`, and this makes their code follow."""

from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Relocation(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = TemporaryDirectory(prefix="askmart-build-")
        if version == "editable":  # It runs the checkout as it is.
            return
        relocate = run_path(str(Path(__file__).with_name("relocate.py")))["relocate"]  # The checkout is not importable.
        rooms = set(self.build_config.target_config["sources"])
        for file in list(self.build_config.builder.recurse_included_files()):
            if file.path.endswith(".py"):
                rewritten = Path(self._folder.name, file.distribution_path)
                rewritten.parent.mkdir(parents=True, exist_ok=True)
                rewritten.write_bytes(relocate(Path(file.path).read_bytes(), rooms))
                build_data["force_include"][str(rewritten)] = file.distribution_path

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
