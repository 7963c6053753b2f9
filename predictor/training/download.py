"""Fetching the public data sets from the pinned commits in sources.tsv."""

import csv
from pathlib import Path

import pooch
from tqdm import tqdm

from predictor.errors import InputError

SOURCES = Path(__file__).with_name("sources.tsv")


def download(folder: Path, server: str) -> int:
    """Fetch each file that is missing or has the wrong checksum, and return how many files the folder should hold."""
    sources = list(csv.DictReader(SOURCES.read_text("utf-8").splitlines(), delimiter="\t"))
    pooch.get_logger().setLevel("WARNING")
    for source in tqdm(sources, desc="Downloading", unit="file", leave=False, disable=None):
        url = "/".join([server.rstrip("/"), source["github_repository"], source["commit"], source["path"]])
        target = folder / source["file"]
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            pooch.retrieve(url, f"sha256:{source['sha256']}", target.name, target.parent, processor=_share)
        except OSError as error:  # the errors of requests are among these
            if error.errno:  # the disk's, not the server's
                raise
            response = getattr(error, "response", None)
            cause = "the connection failed" if response is None else f"the server answered {response.status_code}"
            raise InputError(
                f"Cannot download {source['file']} from {url}: {cause}. "
                "Run the command again, or name another server with --mirror."
            ) from error
        except ValueError as error:
            raise InputError(
                f"{url} does not have the checksum of {source['file']}, so it was not kept. "
                "Run the command again, or name another server with --mirror."
            ) from error
    return len(sources)


def _share(name: str, action: str, _: object) -> str:
    """pooch leaves a new file readable by its owner alone, even in a folder that a lab shares."""
    if action != "fetch":
        Path(name).chmod(Path(name).parent.stat().st_mode & 0o666)
    return name
