"""Usage: architectures.py FOLDER. Writes models whose layers are known, each with scope names and without."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, named_scope

WIDTH = 32
Weights = Any
Model = Callable[[Weights, Array], Array]


def shaped(*sizes: int) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct(sizes, jnp.float32)


def matrices(*names: str) -> Weights:
    return {name: shaped(WIDTH, WIDTH) for name in names}


def norm(x: Array) -> Array:
    return x * jax.lax.rsqrt(jnp.mean(x * x, -1, keepdims=True) + 1e-6)


def attend(w: Weights, x: Array, memory: Array) -> Array:
    return jax.nn.softmax((x @ w["q"]) @ (memory @ w["k"]).T) @ (memory @ w["v"]) @ w["o"]


def feed(w: Weights, x: Array) -> Array:
    return jax.nn.gelu(x @ w["up"]) @ w["down"]


def convolve(x: Array, kernel: Array) -> Array:
    return jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


def experts(w: Weights, x: Array) -> Array:
    x = x @ w["embed"]
    for index, layer in enumerate(w["layers"]):
        with named_scope(f"layer{index}"):
            h = norm(x)
            x = x + attend(layer, h, h)
            h = norm(x)
            gates = jax.nn.softmax(h @ layer["router"])
            for number, expert in enumerate(layer["experts"]):
                with named_scope(f"expert{number}"):
                    x = x + gates[:, number:number + 1] * feed(expert, h)
    return jnp.tanh(x).sum()


def translator(w: Weights, x: Array) -> Array:
    memory = x @ w["embed"]
    for index, layer in enumerate(w["encoder"]):
        with named_scope(f"encoder{index}"):
            memory = norm(memory + attend(layer, memory, memory))
            memory = norm(memory + feed(layer, memory))
    y = jnp.cos(x)
    for index, layer in enumerate(w["decoder"]):
        with named_scope(f"decoder{index}"):
            y = norm(y + attend(layer, y, y))
            y = norm(y + attend(layer["cross"], y, memory))
            y = norm(y + feed(layer, y))
    return jnp.tanh(y).sum()


def dense(w: Weights, x: Array) -> Array:
    """No two layers have the same shapes."""
    for index, layer in enumerate(w):
        with named_scope(f"layer{index}"):
            h = convolve(jnp.maximum(norm(x), 0), layer["squeeze"])
            x = jnp.concatenate([x, convolve(jnp.maximum(norm(h), 0), layer["grow"])], -1)
    return x.max()


def recurrent(w: Weights, x: Array) -> Array:
    """Its steps share their weights."""
    h = c = jnp.tanh(x[0])
    for index in range(1, x.shape[0]):
        with named_scope(f"step{index}"):
            gates = x[index] @ w["input"] + h @ w["state"]
            i, f, o, g = jnp.split(gates, 4)
            c = jax.nn.sigmoid(f) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
            h = jax.nn.sigmoid(o) * jnp.tanh(c)
    return h.max()


def mixer(w: Weights, x: Array) -> Array:
    """Its sixth layer clips what the others do not."""
    for index, layer in enumerate(w):
        with named_scope(f"layer{index}"):
            x = x + feed(layer["tokens"], norm(x).T).T
            h = feed(layer, norm(x))
            x = x + (jnp.minimum(jnp.maximum(h, -1.0), 1.0) if index == 5 else h)
    return x.max()


def sampler(w: Weights, x: Array) -> Array:
    """All its layers are in the body of a loop."""
    return jax.lax.while_loop(lambda x: x.sum() < 1, lambda x: x * mixer(w, x), x)


def models() -> dict[str, tuple[Model, Weights, Any]]:
    attention, mlp, tokens = matrices("q", "k", "v", "o"), matrices("up", "down"), shaped(WIDTH, WIDTH)
    routed = {"embed": tokens, "layers": [attention | {"router": shaped(WIDTH, 16), "experts": [mlp] * 16}] * 26}
    both = {"embed": tokens, "encoder": [attention | mlp] * 7, "decoder": [attention | mlp | {"cross": attention}] * 5}
    growing = [{"squeeze": shaped(1, 1, 8 + 4 * index, 16), "grow": shaped(3, 3, 16, 4)} for index in range(12)]
    cell = {"input": shaped(WIDTH, 4 * WIDTH), "state": shaped(WIDTH, 4 * WIDTH)}
    return {
        "experts": (experts, routed, tokens),
        "experts-train": (jax.grad(experts), routed, tokens),
        "translator": (translator, both, tokens),
        "translator-train": (jax.grad(translator), both, tokens),
        "dense": (dense, growing, shaped(1, 8, 8, 8)),
        "recurrent": (recurrent, cell, shaped(41, WIDTH)),
        "mixer": (mixer, [mlp | {"tokens": mlp}] * 9, tokens),
        "sampler": (sampler, [mlp | {"tokens": mlp}] * 9, tokens),
    }


def write(folder: Path) -> None:
    for name, (model, weights, x) in models().items():
        lowered = jax.jit(model).lower(weights, x)
        (folder / f"{name}-locs.mlir").write_text(lowered.as_text(debug_info=True))
        (folder / f"{name}.mlir").write_text(lowered.as_text())


if __name__ == "__main__":
    write(Path(sys.argv[1]))
