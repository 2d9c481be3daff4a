"""Calls the op of attention.cpp with real, meta and symbolic tensors: main.py LIBRARY."""

import logging
import sys

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv


def call(title: str, *arguments: object) -> None:
    print(f"# {title}")
    try:
        print(list(torch.ops.example.attention(*arguments).shape))
    except ValueError as error:
        print(f"ValueError: {error}")


def with_real_tensors() -> None:
    q, k, v = torch.randn(2, 8, 16, 64), torch.randn(2, 2, 32, 64), torch.randn(2, 2, 32, 64)
    bias = torch.randn(16, 32)
    expected = torch.nn.functional.scaled_dot_product_attention(
        q, k, v, bias, scale=0.125, enable_gqa=True
    )
    torch.testing.assert_close(torch.ops.example.attention(q, k, v, bias, 0.125), expected)
    call("a good call", q, k, v)
    call("four mistakes", q, k.half(), v[:, :, :30], bias[:8], -1.0)
    call("a strided query", torch.randn(2, 8, 64, 16).mT, k, v)


def with_meta_tensors() -> None:
    q, k = torch.empty(2, 8, 16, 64, device="meta"), torch.empty(2, 2, 32, 64, device="meta")
    call("meta tensors", q, k, k)
    call("meta tensors, with 7 heads and a real value", q[:, :7], k, torch.empty(k.shape))


def with_symbolic_sizes() -> None:
    logging.disable(logging.ERROR)  # FakeTensorMode also logs what a meta kernel raises
    sizes = ShapeEnv()
    with FakeTensorMode(shape_env=sizes):
        # Sizes without even an example value: a check that branched on one would raise.
        batch, length = sizes.create_unbacked_symint(), sizes.create_unbacked_symint()
        q, k = torch.empty(batch, 8, length, 64), torch.empty(batch, 2, 2 * length, 64)
        call("symbolic sizes", q, k, k)
        call("symbolic sizes, with a wrong head size", q, k, torch.empty(batch, 2, 2 * length, 32))


if __name__ == "__main__":
    torch.ops.load_library(sys.argv[1])
    torch.manual_seed(0)
    with_real_tensors()
    with_meta_tensors()
    with_symbolic_sizes()
