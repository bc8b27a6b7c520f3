"""Usage: outline_truth.py MLIRSCOPE FOLDER...

Checks the overview of each model in some folders: its size, the stacks that the model is known to have, and that the
layers which are found without locations are those that its scope names give.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MAX_BOXES = 100
MAX_SIZE = (2400, 3000)
MIN_AGREEMENT = 0.9
# The numbers of copies, in the order of the tree. Other stacks may lie between and after them.
STACKS = {
    "llama-torch": [32], "resnet50-linalg": [2, 3, 5, 2], "linalg-3k": [22], "shlo-30k": [53, 53], "shlo-3k": [5, 5],
    "bf16-train": [6, 6], "experts": [26, 16], "experts-train": [26, 16, 26, 16], "translator": [7, 5],
    "translator-train": [7, 5, 5, 7], "dense": [12], "recurrent": [40], "mixer": [9], "sampler": [9],
}
# For the first stack, the copies that differ, from 0.
ODD = {"bf16-train": [2], "mixer": [5], "sampler": [5], "llama-torch": [], "experts": [], "dense": []}

Group = dict[str, Any]
tool = sys.argv[1]


def run(*words: str | Path) -> str:
    return subprocess.run([tool, *words], check=True, capture_output=True, text=True).stdout


def stacks(group: Group) -> Iterator[Group]:
    for child in group["children"]:
        if child["repeats"] > 1:
            yield child
        yield from stacks(child)


def lines(file: Path, query: str) -> set[int]:
    """Constants are left out, as their locations say nothing of a layer."""
    answer = json.loads(run(file, "--json", "-c", f"m allOf({query}, not(isConstantOp()))"))
    return {match["root"]["line"] for match in answer["matches"]}


def agreement(file: Path) -> float:
    """Of the ops in the scopes of the first stack, the share that is in the same copy once locations are stripped."""
    named = next(stacks(json.loads(run("outline", file, "--json"))))
    first = re.sub(r"…\d+", "", named["label"])
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder, "bare.mlir")
        bare.write_text(re.sub(r'(?m)^#loc.*| loc\((#\w+|".*?"|unknown)\)', "", file.read_text()))
        found = next(stacks(json.loads(run("outline", bare, "--json"))))
        start = int(re.findall(r"\d+", first)[-1])
        same = total = 0
        for index in range(named["repeats"]):
            scope = re.sub(r"\d+(?=\D*$)", str(start + index), first)
            pattern = re.sub(r"[()]", ".", scope)
            wanted = lines(file, f'hasLocation("/{pattern}/")')
            total += len(wanted)
            if index < found["repeats"]:
                same += len(wanted & lines(bare, f'groupOf(isOpAt({found["copies"][index]["line"]}, 1), 2)'))
    return same / total


def faults(file: Path) -> Iterator[str]:
    svg = run("render", file, "--overview")
    size = [int(number) for number in re.findall(r'viewBox="0 0 (\d+) (\d+)"', svg)[0]]
    # Each box has one title.
    boxes = svg.count('font-size="12"')
    report = f"{file.name}: {boxes} boxes, {size[0]} x {size[1]}"
    if not 0 < boxes <= MAX_BOXES or any(own > most for own, most in zip(size, MAX_SIZE, strict=True)):
        yield "the overview is too large"
    name = file.stem.removesuffix("-locs")
    found = list(stacks(json.loads(run("outline", file, "--json"))))
    repeats = iter(stack["repeats"] for stack in found)
    if not all(wanted in repeats for wanted in STACKS.get(name, [])):
        yield f"it has stacks of {[stack['repeats'] for stack in found]}, not {STACKS[name]}"
    elif name in ODD and [index for index, copy in enumerate(found[0]["copies"]) if copy["odd"]] != ODD[name]:
        yield "other copies are odd"
    elif name in STACKS and name != file.stem:
        share = agreement(file)
        report += f", {share:.1%} agree without locations"
        if share < MIN_AGREEMENT:
            yield "too few ops agree"
    print(report)


files = [file for folder in sys.argv[2:] for file in sorted(Path(folder).glob("*.mlir"))]
failures = [f"{file.name}: {fault}" for file in files for fault in faults(file)]
sys.exit("\n".join(failures) or (None if files else "There are no models."))
