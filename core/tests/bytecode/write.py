#!/usr/bin/env python3
"""Writes the bytecode in this folder from the text beside it.

Needs `mlir-opt` 22 on the path, and the packages `jax` and `iree-base-compiler`.
"""

import subprocess
from pathlib import Path

from iree.compiler import ir as iree_ir
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir as jax_ir
from jaxlib.mlir.dialects import stablehlo

HERE = Path(__file__).parent


def text(name: str) -> str:
    return (HERE / f"{name}.mlir").read_text()


def mlir_opt(name: str, target: str, *flags: str) -> None:
    # Through standard input, so that no location holds a path.
    command = ["mlir-opt", "--allow-unregistered-dialect", *flags, "-o", HERE / target]
    subprocess.run(command, input=text(name), text=True, check=True)


def main() -> None:
    for name in ("builtin", "weights"):
        mlir_opt(name, f"{name}.mlirbc", "--emit-bytecode")
    for version in range(7):
        flags = ("--emit-bytecode", f"--emit-bytecode-version={version}")
        mlir_opt("structure", f"structure-{version}.mlirbc", *flags)
    mlir_opt("structure", "structure-generic.mlir", "--mlir-print-op-generic")

    with iree_ir.Context() as context, (HERE / "affine.mlirbc").open("wb") as file:
        context.allow_unregistered_dialects = True
        iree_ir.Module.parse(text("affine")).operation.write_bytecode(file)

    with make_ir_context(), (HERE / "stablehlo.mlirbc").open("wb") as file:
        module = jax_ir.Module.parse(text("stablehlo"))
        module.operation.write_bytecode(file)
        portable = stablehlo.serialize_portable_artifact(module, "1.15.0")
        (HERE / "vhlo.mlirbc").write_bytes(portable)


if __name__ == "__main__":
    main()
