"""Setting up the data folder, so that only the server's own user can read what it holds."""

import os
import secrets
from pathlib import Path

from predictor.errors import OptionError
from predictor.files import written_whole


def make_private(*folders: Path) -> None:
    for folder in folders:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            cause = "" if os.access(folder, os.R_OK | os.W_OK | os.X_OK) else "Permission denied"
        except OSError as error:
            cause = str(error.strerror)
        if cause:
            raise OptionError(
                f"Cannot keep data in {folder}: {cause}. Run the server, its workers and its commands as the user who "
                "owns that folder, or set FOURMC_DATA_DIR to another."
            )


def start_private(file: Path) -> None:
    """Create a file before another program does so with wider permissions."""
    if not file.exists():
        make_private(file.parent)
        file.touch(0o600)


def kept_token(file: Path) -> str:
    """Random text that is generated on first use."""
    if not file.exists():
        with written_whole(file) as draft:
            Path(draft.name).chmod(0o600)
            draft.write(secrets.token_urlsafe(50).encode())
    return file.read_text()
