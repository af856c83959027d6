#!/usr/bin/env python3
"""Checks that includes and calls run one way between folders: layers.py BUILD_FOLDER"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Each may use itself and those before it. A file belongs to the longest name that it starts with.
# Names that a plus sign joins are one layer.
ORDER = """
    src/base/ rules/table/ rules/catalog src/term/ src/solver/ src/ir/
    src/engine/ src/engine/memory/ src/engine/execute/
    src/models/streams/ src/models/table/ src/models/device/ src/models/cxx/+src/models/torch/
    src/models/
    src/analysis/ask src/analysis/threads/ src/analysis/members/ src/analysis/overlap/
    src/analysis/play/ src/analysis/races/ src/analysis/bounds/ src/analysis/scale/ rules/ src/
""".split()

# What a folder must not see, although it lies below it.
HIDDEN = {
    "src/models/": ["src/engine/internal.h"],
    "src/analysis/": ["src/engine/model.h"],
    "rules/": ["src/engine/model.h"],
    "src/cuda/": ["src/engine/view.h"],
    "src/fortran/": ["src/engine/view.h"],
}


def layer(path: str) -> int:
    ranks = {name: rank for rank, names in enumerate(ORDER) for name in names.split("+")}
    return ranks[max((name for name in ranks if path.startswith(name)), key=len)]


def symbols(path: Path, option: str) -> list[str]:
    listing = subprocess.check_output(["nm", "--extern-only", option, path], text=True)
    return [line.split()[-1] for line in listing.splitlines()]


def faults(root: Path) -> Iterator[str]:
    sources = sorted([*Path("src").rglob("*.c"), *Path("rules").rglob("*.c")])
    objects = {str(s): root / s.with_suffix(".o") for s in sources}
    objects = {source: path for source, path in objects.items() if path.exists()}
    homes = {name: s for s, path in objects.items() for name in symbols(path, "--defined-only")}
    for source, path in objects.items():
        words = path.with_suffix(".d").read_text().split()
        headers = {w for w in words if w.startswith(("src/", "rules/")) and not w.endswith(":")}
        hidden = [h for folder, names in HIDDEN.items() if source.startswith(folder) for h in names]
        for header in sorted(headers):
            if layer(header) > layer(source) or header in hidden:
                yield f"{source} must not include {header}"
        for name in symbols(path, "--undefined-only"):
            if name in homes and layer(homes[name]) > layer(source):
                yield f"{source} must not call {name} in {homes[name]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1], "objects"))) or None)
