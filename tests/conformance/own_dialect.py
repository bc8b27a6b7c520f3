#!/usr/bin/env python3
"""Usage: own_dialect.py TOOL. Checks the two ways in which a dialect that has no built-in rules is read.

Flang's output is read with no rules, and then with those that a user would make. Its types are compared with the generic
form that `fir-opt` prints, and `fir-opt` judges random slices of it. Three of MLIR's own dialects are also
taught under other names, from their `.td` files.
"""
from __future__ import annotations

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HERE = Path(__file__).parent
LLVM = Path("/usr/lib/llvm-22")
FLANG_OPS = ("flang/Optimizer/Dialect/FIROps.td", "flang/Optimizer/HLFIR/HLFIROps.td")
SLICES_PER_FILE = 150


def run(*command: str | Path, text: str | None = None) -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def records(definitions: str, folder: Path) -> Path:
    path = folder / Path(definitions).with_suffix(".json").name
    run(LLVM / "bin/llvm-tblgen", "--dump-json", "-I", LLVM / "include", LLVM / "include" / definitions, "-o", path)
    return path


def written_ops(tool: list[str], path: Path) -> list[Json]:
    dump = json.loads(run(*tool, "dump", path))
    assert dump["errors"] == 0, f"{path.name} has problems"
    return [op for op in dump["ops"] if not op.get("implicit")]


def compare_types(tool: list[str], path: Path) -> tuple[int, int, list[str]]:
    """How many results there are, how many have an exact type, and those for which that is wrong."""
    generic = path.with_suffix(".generic")
    generic.write_text(run(LLVM / "bin/fir-opt", "--mlir-print-op-generic", path))
    ours, theirs = ([op for op in written_ops(tool, file) if op["result_types"]] for file in (path, generic))
    assert [op["name"] for op in ours] == [op["name"] for op in theirs], f"{path.name} has other ops than its generic form"
    pairs = [(op, *pair) for op, true in zip(ours, theirs) for pair in zip(op["result_types"], true["result_types"], strict=True)]
    wrong = [f"{path.name}:{op['line']}: {given}, not {true}" for op, given, true in pairs if given not in (None, true)]
    return len(pairs), sum(given is not None for _, given, _ in pairs), wrong


def refused_slices(tool: list[str], path: Path, chance: random.Random) -> list[str]:
    ops = [op for op in written_ops(tool, path) if op["operands"] and op["result_types"]]
    refusals = []
    for op in chance.choices(ops, k=SLICES_PER_FILE):
        root, depth = f"isOpAt({op['line']}, {op['column']})", chance.randint(1, 4)
        query = f'm anyOf({chance.choice(["getAllDefinitions", "getAllUsers"])}({root}, {depth}), {root}).extract("slice")'
        cut = subprocess.run([*tool, path, "-c", query], capture_output=True, text=True, check=False)
        verdict = subprocess.run([LLVM / "bin/fir-opt"], input=cut.stdout, capture_output=True, text=True, check=False)
        if cut.returncode or verdict.returncode or "func.func @slice" not in cut.stdout:
            refusals.append(f"{path.name}: {query}: {(cut.stderr + verdict.stderr).partition(chr(10))[0][:200]}")
    return refusals


def check_flang(label: str, tool: list[str], files: list[Path], floor: float) -> bool:
    results, exact, wrong = zip(*(compare_types(tool, path) for path in files))
    chance = random.Random(1)
    refused = [refusal for path in files for refusal in refused_slices(tool, path, chance)]
    mistakes, slices = [line for lines in wrong for line in lines], SLICES_PER_FILE * len(files)
    shares = 100 * sum(exact) / sum(results), 100 - 100 * len(refused) / slices
    print(f"Flang, {label}: {shares[0]:.1f}% of {sum(results)} types exact, {len(mistakes)} wrong; "
          f"{shares[1]:.1f}% of {slices} slices accepted")
    is_sound = not mistakes and min(shares) >= floor
    if not is_sound:
        print("\n".join(mistakes[:20] + refused[:40]))
    return is_sound


def check_renamed(tool: str, folder: Path) -> bool:
    """The renamed ops must be read as the true ones are in generic form."""
    def renamed(text: str) -> str:
        return re.sub(r'(?<![\w#])(memref|vector|nvgpu)(?=\.[a-z]|")', lambda found: found[1][::-1], text)

    paths = [records(f"mlir/Dialect/{name}/IR/{name}Ops.td", folder) for name in ("MemRef", "Vector", "NVGPU")]
    for path in paths:
        path.write_text(re.sub(r'"name": ?"(memref|vector|nvgpu)"', lambda found: f'"name":"{found[1][::-1]}"', path.read_text()))
    rules, custom, generic = (folder / name for name in ("renamed.rules", "renamed.mlir", "true.mlir"))
    rules.write_text(run(tool, "rules", *paths))
    original = (HERE / "renamed.mlir").read_text()
    custom.write_text(renamed(original))
    generic.write_text(renamed(run(LLVM / "bin/mlir-opt", "--mlir-print-op-generic", text=original)))

    def meaning(tool: list[str], path: Path) -> list[Any]:
        return [(op["name"], op["operands"], op["result_types"]) for op in written_ops(tool, path)]

    true, untaught = meaning([tool], generic), meaning([tool], custom)
    taught = meaning([tool, "--rules", str(rules)], custom)
    print(f"Renamed dialects: of {len(true)} ops, {sum(a == b for a, b in zip(taught, true))} are right with rules, "
          f"and {sum(a == b for a, b in zip(untaught, true))} without")
    lines = [op["line"] for op in written_ops([tool], custom)]
    shown = [{"line": line, "types": types, "producers": [lines[use["op"]] for use in operands if use["result"] is not None]}
             for line, (_, operands, types) in zip(lines, true) if types]
    (folder / "expected.json").write_text(json.dumps(shown))
    page = subprocess.run(["node", HERE / "../browser/taught.mjs", rules, custom, folder / "expected.json"], check=False)
    return taught == true != untaught and page.returncode == 0


def main(tool: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder, files = Path(scratch), []
        for source in sorted((HERE / "fortran").glob("*.f90")):
            files.append(folder / source.with_suffix(".mlir").name)
            run(LLVM / "bin/flang", "-fc1", "-emit-hlfir", "-module-dir", folder, source, "-o", files[-1])
        generated = folder / "flang.rules"
        generated.write_text(run(tool, "rules", *(records(path, folder) for path in FLANG_OPS)))
        taught = [tool, "--rules", str(HERE / "fortran/corrections.rules"), "--rules", str(generated)]
        checks = [check_flang("no rules", [tool], files, 90), check_flang("rules", taught, files, 99), check_renamed(tool, folder)]
    return int(not all(checks))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
