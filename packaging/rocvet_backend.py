"""The PEP 517 back end, and `make dist` when run as a script. It uses only the standard library."""

from __future__ import annotations

import base64
import csv
import gzip
import hashlib
import io
import os
import platform
import sys
import tarfile
import time
import zipfile
from pathlib import Path

import rocvet_contents as contents
from rocvet_contents import CHECKOUT, DOCS, File
from rocvet_manual import without_relative_links
from rocvet_platform import platform_tags

STEM = f"rocvet-{contents.VERSION}"
SOURCES = (".mvn", "config", "docs", "packaging", "recipes", "scripts", "src")
SOURCE_FILES = (
    "CHANGELOG.md", "LICENSE", "Makefile", "README.md", "pom.xml", "pyproject.toml", "rocvet"
)
FIRST_ZIP_TIME = 315532800
TIME = max(int(os.environ.get("SOURCE_DATE_EPOCH", time.time())), FIRST_ZIP_TIME)


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None) -> str:
    return write_wheel(Path(wheel_directory), contents.build())


def build_sdist(sdist_directory, config_settings=None) -> str:
    files = {name: File.read(CHECKOUT / name) for name in SOURCE_FILES if (CHECKOUT / name).exists()}
    for folder in SOURCES:
        files.update(contents.tree(CHECKOUT / folder, folder))
    files = {name: file for name, file in files.items() if "__pycache__" not in name}
    files["PKG-INFO"] = File(metadata())
    return write_tarball(Path(sdist_directory), STEM, files)


def metadata() -> bytes:
    readme = CHECKOUT / "README.md"
    description = readme.read_text(encoding="utf-8") if readme.exists() else ""
    return (
        "Metadata-Version: 2.1\n"
        "Name: rocvet\n"
        f"Version: {contents.VERSION}\n"
        f"Summary: {contents.SUMMARY}\n"
        "License: MIT, with a Java runtime and libraries under the licences in NOTICES.txt\n"
        "Keywords: amd,gpu,hip,pytorch,rocm\n"
        "Classifier: Environment :: Console\n"
        "Classifier: Operating System :: POSIX :: Linux\n"
        "Description-Content-Type: text/markdown\n\n"
        + without_relative_links(description)
    ).encode()


def write_wheel(folder: Path, prefix: dict[str, File]) -> str:
    """An installer puts scripts in PREFIX/bin and data in PREFIX, which gives the tarball's layout."""
    info = f"{STEM}.dist-info"
    files = {}
    for name, file in prefix.items():
        place = "scripts/" + name[len("bin/") :] if name.startswith("bin/") else "data/" + name
        files[f"{STEM}.data/{place}"] = file
    for name, file in prefix.items():
        if name.startswith(f"{DOCS}/licenses/"):
            files[info + name[len(DOCS) :]] = file
    platforms = platform_tags(prefix)
    tags = "".join(f"Tag: py3-none-{each}\n" for each in platforms)
    files[f"{info}/METADATA"] = File(metadata())
    files[f"{info}/WHEEL"] = File(
        f"Wheel-Version: 1.0\nGenerator: rocvet_backend\nRoot-Is-Purelib: false\n{tags}".encode()
    )
    files[f"{info}/RECORD"] = File(record(files, f"{info}/RECORD"))

    wheel = f"{STEM}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        for name, file in files.items():
            entry = zipfile.ZipInfo(name, time.gmtime(TIME)[:6])
            entry.external_attr = (0o100000 | file.mode) << 16
            archive.writestr(entry, file.data, zipfile.ZIP_DEFLATED)
    return wheel


def record(files: dict[str, File], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, file in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(file.data).digest()).rstrip(b"=")
        rows.writerow([name, "sha256=" + digest.decode(), len(file.data)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()


def write_tarball(folder: Path, top: str, files: dict[str, File]) -> str:
    with gzip.GzipFile(folder / f"{top}.tar.gz", "wb", compresslevel=6, mtime=TIME) as stream:
        with tarfile.open(fileobj=stream, mode="w", format=tarfile.PAX_FORMAT) as archive:
            for name, file in sorted(files.items()):
                entry = tarfile.TarInfo(f"{top}/{name}")
                entry.size, entry.mode, entry.mtime = len(file.data), file.mode, TIME
                archive.addfile(entry, io.BytesIO(file.data))
    return f"{top}.tar.gz"


def main() -> None:
    prefix = contents.build()
    folder = CHECKOUT / "dist"
    folder.mkdir(exist_ok=True)
    for older in folder.glob("rocvet-*"):
        if older.is_file():
            older.unlink()
    tarball = write_tarball(folder, f"{STEM}-linux-{platform.machine()}", prefix)
    for name in (write_wheel(folder, prefix), tarball):
        print(f"dist/{name}  {(folder / name).stat().st_size / 1e6:.1f} MB", file=sys.stderr)


if __name__ == "__main__":
    main()
