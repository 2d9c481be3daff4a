"""Runs generated cases through ONNX Runtime or PyTorch, and counts where the verdicts differ.

usage: run_cases.py onnx|aten CASES DIFFERENCES

CASES is what print_cases wrote. Each case that differs is listed in the file DIFFERENCES. It fails
if a result contradicts what opvet inferred, unless an input is empty.
"""

import collections
import json
import multiprocessing
import multiprocessing.connection
import os
import resource
import signal
import sys
from typing import Callable, Iterator, Optional

from case_runner import Case, Failed, Skipped, Specs

Run = Callable[[Case], Specs]
Verdict = tuple[str, str]

WRONG = "valid, but the result differs from the inferred one"
# Kernels return early on an empty input, and some then skip a broadcast or a promotion.
WRONG_IF_EMPTY = "valid, but the result of an empty input differs"


def contradicts(inferred: Optional[Case], dtype: str, shape: list[int]) -> bool:
    if inferred is None:
        return False
    if inferred["dtype"] not in ("unknown", dtype):
        return True
    sizes = inferred["shape"]
    return sizes is not None and (
        len(sizes) != len(shape) or any(a not in (None, b) for a, b in zip(sizes, shape))
    )


def judge(run: Run, case: Case) -> Verdict:
    try:
        results = run(case)
    except Skipped as why:
        return "skipped: no kernel, or no way to make the call", str(why)
    except Failed as why:
        if case["code"]:
            return "refused, and fails", ""
        return "valid with a warning, and fails" if case["report"] else "valid, but fails", str(why)
    if case["code"]:
        return "refused, but runs", case["report"]
    for inferred, result in zip(case["outputs"], results):
        if result is not None and contradicts(inferred, *result):
            is_empty = any(spec and 0 in spec["shape"] for spec in case["inputs"])
            return WRONG_IF_EMPTY if is_empty else WRONG, f"{inferred} against {result}"
    return "valid, and runs", ""


def work(run: Run, cases: list[Case], pipe: multiprocessing.connection.Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
    for case in cases:
        signal.alarm(10)
        pipe.send(judge(run, case))
    os._exit(0)


def verdicts(run: Run, cases: list[Case]) -> Iterator[Verdict]:
    """A kernel may crash or hang, so a child process runs them, and another takes over."""
    done = 0
    while done < len(cases):
        ours, theirs = multiprocessing.Pipe(duplex=False)
        # A short batch, since a kernel may also damage the heap and go on.
        batch = cases[done:done + 500]
        child = multiprocessing.get_context("fork").Process(target=work, args=(run, batch, theirs))
        child.start()
        theirs.close()
        for case in batch:
            done += 1
            try:
                yield ours.recv()
            except EOFError:
                yield ("refused, and fails" if case["code"] else "valid, but crashes or hangs"), ""
                break
        child.join()


def main(host: str, cases_path: str, differences_path: str) -> int:
    if host == "onnx":
        from onnxruntime_runner import run
    else:
        from torch_runner import run
    with open(cases_path, encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    counts: collections.Counter[str] = collections.Counter()
    with open(differences_path, "w", encoding="utf-8") as differences:
        for case, (verdict, detail) in zip(cases, verdicts(run, cases)):
            counts[verdict] += 1
            if ", but " in verdict:
                fields = (verdict, case["domain"], case["op"], case["text"], detail)
                print("\t".join(" ".join(field.split()) for field in fields), file=differences)
    operators = len({(case["domain"], case["op"]) for case in cases})
    print(f"{host}: {len(cases)} cases of {operators} operators")
    for verdict, count in sorted(counts.items()):
        print(f"{count:8} {verdict}")
    return 1 if counts[WRONG] or not counts["valid, and runs"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
