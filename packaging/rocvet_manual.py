"""The manual as it is installed: the users' pages, whose links lead only to what is installed with them."""

from __future__ import annotations

import re
from pathlib import Path

FOR_CONTRIBUTORS = ("architecture.md",)
RESOURCES = "../src/main/resources/rocvet/"
RECIPES = "../recipes"
RELATIVE_LINK = re.compile(r"\[([^\[\]]*)\]\((?!\w+:|#)([^)#\s]+)(#[^)\s]*)?\)")
COMMENT = re.compile(r"^<!--.*-->\n+", re.MULTILINE)


def manual(docs: Path) -> dict[str, bytes]:
    """A cause's page or a table that a page links to comes along. Any other link into the checkout becomes text."""
    pages = [page.name for page in sorted(docs.glob("*.md")) if page.name not in FOR_CONTRIBUTORS]
    files: dict[str, bytes] = {}

    def installed(link: re.Match[str]) -> str:
        text, target, anchor = link.groups("")
        if target.startswith(RESOURCES):
            name = target[len(RESOURCES) :]
            files[name] = (docs / target).read_bytes()
            return f"[{text}]({name}{anchor})"
        if target.startswith(RECIPES):
            return f"[{text}](../../rocvet/recipes{target[len(RECIPES) :]}{anchor})"
        return link.group() if target in pages else text

    for page in pages:
        source = COMMENT.sub("", (docs / page).read_text(encoding="utf-8"))
        files[page] = RELATIVE_LINK.sub(installed, source).encode()
    return files


def without_relative_links(page: str) -> str:
    """For a page that is shown alone, as the README is by a package index."""
    return RELATIVE_LINK.sub(r"\1", page)
