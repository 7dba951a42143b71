#!/usr/bin/env python3
"""Prints the table of GPUs by PCI id, from a pci.ids file and pci_chips.py.

tools/dev/pci_table.py pci.ids > src/target/pci_table.inc
"""

import argparse
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pci_chips

AMD, NVIDIA = 0x1002, 0x10DE
OTHER_FUNCTION = re.compile(
    r"Audio|USB|UCSI|[Bb]ridge|PCIe host|stream Port|NVSwitch|Coprocessor"
)
HEADER = """\
// Written by tools/dev/pci_table.py; do not edit.
//
// Ids and names are from version {version} of the list of the PCI ID Project
// (https://pci-ids.ucw.cz/), copyright Martin Mares and Albert Pool, used under
// the 3-clause BSD licence. The targets are from tools/dev/pci_chips.py.
"""

Key = tuple[int, int]


class Chip(NamedTuple):
    name: str
    target: str


def devices(text: str) -> Iterator[tuple[Key, str]]:
    """Yields the ids and name of each device in a pci.ids file."""
    vendor = None
    for line in text.splitlines():
        if match := re.fullmatch(r"([0-9a-f]{4})  .*", line):
            vendor = int(match[1], 16)
        elif vendor and (match := re.fullmatch(r"\t([0-9a-f]{4})  (.*)", line)):
            yield (vendor, int(match[1], 16)), match[2]


def by_chip(table: Mapping[str, str]) -> dict[str, str]:
    return {chip: target for target in table for chip in table[target].split(", ")}


def amd_chip(name: str) -> Chip | None:
    targets = by_chip(pci_chips.AMD_CHIPS)
    fitting = [chip for chip in targets if re.match(rf"{chip}\b", name)]
    if not fitting:
        unlisted = re.match(r"Navi \d+", name)
        return Chip(unlisted[0], "") if unlisted else None
    chip = max(fitting, key=len)
    return Chip(chip, targets[chip])


def nvidia_chip(name: str) -> Chip | None:
    match = re.match(r"([A-Z]{2}\d\d[\dB])(B?)(GL)?M?\b", name)
    if not match or name.startswith(pci_chips.NVIDIA_LEFT_OUT):
        return None
    targets = by_chip(pci_chips.NVIDIA_CHIPS)
    chip = match[1] + match[2] if match[1] + match[2] in targets else match[1]
    return Chip(chip, targets.get(chip, ""))


def chips(names: Mapping[Key, str]) -> dict[Key, Chip]:
    found = {}
    for key, name in names.items():
        namer = {AMD: amd_chip, NVIDIA: nvidia_chip}.get(key[0])
        if namer and not OTHER_FUNCTION.search(name) and (chip := namer(name)):
            found[key] = chip
    for vendor, name, target, ids in pci_chips.BY_ID:
        found |= {(vendor, int(id, 16)): Chip(name, target) for id in ids.split()}
    return found


def product(name: str) -> str:
    """The part in brackets, or a name that is nothing but a product's."""
    match = re.search(r"\[(.*)\]", name) or re.match(r"((U?HD|Iris) .*)", name)
    return match[1] if match else ""


def table(text: str) -> str:
    version = re.search(r"^#\s*Version: (\S+)", text, re.MULTILINE)
    if not version:
        raise ValueError("no 'Version:' line; this is not a pci.ids file")
    names = dict(devices(text))
    lines = [HEADER.format(version=version[1])]
    for key, chip in sorted(chips(names).items()):
        name = pci_chips.PRODUCTS.get(key, product(names.get(key, "")))
        row = f"{key[0]:04x}{key[1]:04x}|{chip.target}|{chip.name}|{name}\n"
        lines.append(json.dumps(row))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pci_ids", type=Path)
    path = parser.parse_args().pci_ids
    try:
        print(table(path.read_text(encoding="utf-8")))
    except (OSError, ValueError) as error:
        parser.error(f"{path}: {error}")


if __name__ == "__main__":
    main()
