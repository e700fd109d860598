"""What the engines that read a local file share."""

from pathlib import Path

from warehouse.protocol import WarehouseDown


def file_path(address: str, scheme: str) -> Path:
    """`address` is the URL after `scheme://`. As in SQLAlchemy, the path follows one more slash, taken literally."""
    if not address.startswith("/") or address in ("/", "/:memory:"):
        raise ValueError(f"the warehouse URL must name a file: {scheme}:///relative/file or {scheme}:////absolute/file")
    return Path(address[1:]).expanduser().absolute()


def version(path: Path) -> str:
    """Changes when the file is written to or replaced."""
    try:
        status = path.stat()
    except OSError:
        return "absent"
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


def require(path: Path) -> None:
    if not path.is_file():
        raise WarehouseDown(f"the warehouse file {path} does not exist")
