"""How much memory a process has taken. Linux only."""

from pathlib import Path


def peak_bytes(process: int | str = "self") -> int:
    """The most that has been resident. Unlike getrusage's, this figure does not begin at the parent's."""
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    return int(fields["VmHWM"].split()[0]) * 1024
