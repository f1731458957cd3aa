"""The files that the wheel and the tarball install, by their paths below the prefix."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from rocvet_manual import manual

CHECKOUT = Path(__file__).resolve().parent.parent
MODULES = CHECKOUT / "target/image-build/modules"
POM = ElementTree.parse(CHECKOUT / "pom.xml")
VERSION = POM.findtext("{http://maven.apache.org/POM/4.0.0}version")
SUMMARY = POM.findtext("{http://maven.apache.org/POM/4.0.0}description")

# Not lib/, which `pip install --target` leaves out.
IMAGE = "libexec/rocvet"
DOCS = "share/doc/rocvet"
UNUSED = (".built", "bin/keytool", "lib/classlist", "lib/jexec", "lib/jrt-fs.jar")


class File(NamedTuple):
    data: bytes
    mode: int = 0o644

    @staticmethod
    def read(path: Path) -> File:
        """A link is read as the file behind it, since a wheel cannot hold links."""
        return File(path.read_bytes(), 0o755 if path.stat().st_mode & 0o100 else 0o644)


def tree(folder: Path, place: str) -> dict[str, File]:
    return {
        f"{place}/{path.relative_to(folder)}": File.read(path)
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


def build() -> dict[str, File]:
    if sys.platform != "linux":
        sys.exit("rocvet: it runs on Linux only")
    run("scripts/build-image", "--if-stale")
    files = {"bin/rocvet": File((CHECKOUT / "packaging/rocvet").read_bytes(), 0o755)}
    files.update(tree(CHECKOUT / "target/image", IMAGE))
    for name in UNUSED:
        files.pop(f"{IMAGE}/{name}", None)
    with tempfile.TemporaryDirectory() as share:
        run("scripts/write-manual", share, VERSION)
        files.update(tree(Path(share), "share"))
    files.update(tree(CHECKOUT / "recipes", "share/rocvet/recipes"))
    files.update({f"{DOCS}/{name}": File(page) for name, page in manual(CHECKOUT / "docs").items()})
    files.update({f"{DOCS}/licenses/{name}": file for name, file in licences().items()})
    return files


def run(script: str, *arguments: str) -> None:
    """The scripts say what went wrong themselves, so a failure adds no traceback."""
    status = subprocess.call([str(CHECKOUT / script), *arguments], stdin=subprocess.DEVNULL)
    if status:
        sys.exit(status)


def licences() -> dict[str, File]:
    notices = (CHECKOUT / "packaging/NOTICES.txt").read_text(encoding="utf-8")
    jars = {re.sub(r"-\d.*", "", jar.name): jar for jar in MODULES.glob("*.jar")}
    for name, jar in jars.items():
        if f"@{name}@" not in notices:
            sys.exit(f"rocvet: packaging/NOTICES.txt has no notice for {jar.name}")
        notices = notices.replace(f"@{name}@", jar.stem[len(name) + 1 :])
    notices = notices.replace("@runtime@", runtime_origin()).replace("@tables@", table_sources())
    files = {"LICENSE": File.read(CHECKOUT / "LICENSE"), "NOTICES.txt": File(notices.encode())}
    for library in ("commons-io", "jackson-core", "jackson-jr-objects"):
        with zipfile.ZipFile(jars[library]) as jar:
            for name in jar.namelist():
                if re.fullmatch(r"META-INF/[^/]*(LICENSE|NOTICE)(\.txt)?", name):
                    files[f"{library}/{os.path.basename(name)}"] = File(jar.read(name))
    # picocli's jar has no copy of the Apache licence, and jackson-core's is the plain text.
    files["picocli/LICENSE"] = files["jackson-core/LICENSE"]
    return files


def runtime_origin() -> str:
    """What the JDK says of its maker and its source, which jlink leaves out of the image."""
    lines = (CHECKOUT / "target/image-build/jdk-release").read_text(encoding="utf-8").splitlines()
    wanted = ("IMPLEMENTOR=", "JAVA_RUNTIME_VERSION=", "SOURCE=", "SOURCE_REPO=")
    return "\n".join(f"  {line}" for line in lines if line.startswith(wanted))


def table_sources() -> str:
    """Each table's opening comment, from the word "Source" on."""
    parts = []
    for table in sorted((CHECKOUT / "src/main/resources").rglob("*.tsv")):
        comment = re.match(r"(#( .*)?\n)*", table.read_text(encoding="utf-8")).group()
        sources = re.search(r"\bSources?\b.*", comment, re.DOTALL)
        if sources:
            parts.append(f"{table.name}\n  " + re.sub(r"(?m)^#", " ", sources.group()))
    return "\n".join(parts)
