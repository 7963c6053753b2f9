"""The FOURMC_* environment variables, checked. See docs/server.md."""

import math
import os
import secrets
from dataclasses import dataclass, fields
from pathlib import Path

from predictor.errors import OptionError
from predictor.files import written_whole

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class ServerLimits:
    """Each is set by FOURMC_ and its name in capitals."""

    max_paste_mb: float = 20
    max_input_mb: float = 300  # paste and files together, after decompression
    max_records: float = 1_000_000
    max_job_seconds: float = 300  # estimated work on one core
    keep_days: float = 30
    wait_seconds: float = 300  # for a script that asks for an unfinished result

    @classmethod
    def from_environment(cls) -> "ServerLimits":
        return cls(**{field.name: _number(f"FOURMC_{field.name.upper()}", field.default) for field in fields(cls)})

    @property
    def paste_bytes(self) -> int:
        return int(self.max_paste_mb * MEGABYTE)

    @property
    def input_bytes(self) -> int:
        return int(self.max_input_mb * MEGABYTE)

    @property
    def form_bytes(self) -> int:
        """The largest request less its files: URL encoding can triple a paste."""
        return 3 * self.paste_bytes + MEGABYTE

    @property
    def request_bytes(self) -> int:
        return max(self.input_bytes + MEGABYTE, self.form_bytes)

    def __str__(self) -> str:
        return (
            f"This server takes a paste of {self.max_paste_mb:g} MB, and {self.max_input_mb:g} MB (uncompressed) and "
            f"{self.max_records:,.0f} records in all. The fourmc command has no such limits."
        )


def secret_key(folder: Path) -> str:
    """Generated on first use, and kept."""
    path = folder / "secret-key"
    if not path.exists():
        with written_whole(path) as file:
            Path(file.name).chmod(0o600)
            file.write(secrets.token_urlsafe(50).encode())
    return path.read_text()


def _number(variable: str, default: object) -> float:
    text = os.environ.get(variable) or str(default)
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise OptionError(f"{variable} cannot be {text!r}. Give a number above zero; the default is {default}.")
    return value
