#!/usr/bin/env python3
"""Times cudalint against clang-tidy on a copy of a folder, and on generated inputs of two sizes.

Times are processor time, child processes included, except that those of an editor are by the
clock. docs/performance.md has the method.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

SMALL = """#include <cstdio>
__global__ void scale(float *x, int n) { if (threadIdx.x < n) x[threadIdx.x] *= 2; }
int main() { float *x; cudaMalloc(&x, 256); scale<<<1, 64>>>(x, 64); puts("done"); }
"""
THRUST = """#include <thrust/device_vector.h>
#include <thrust/sort.h>
int main() { thrust::device_vector<int> v(64); thrust::sort(v.begin(), v.end()); }
"""
TIDY_SECONDS = 60  # then clang-tidy is stopped, and its time is a lower bound
# From the start of a line to the brace that opens a function's body
FUNCTION = re.compile(rb"^[A-Za-z_][^;{}#()]*\([^;{}#]*\)\s*\{", re.MULTILINE)
# clang's own omp.h is packaged apart, and clang-tidy would stop at a file that includes it
STAND_INS = Path(__file__).resolve().parent.parent / "src/cuda/parse/include"


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: int


def measure(command: list[str], folder: Path) -> Cost:
    started = time.monotonic()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if os.WIFSIGNALED(status):
        sys.exit(f"bench: {command[0]} crashed in {folder}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss >> 10)


class Bench(NamedTuple):
    binary: str
    toolkit: str
    folder: Path
    flags: list[str]

    def command(self, *arguments: str) -> list[str]:
        options = [f"--cache-dir={self.folder}/.cache", f"--cuda-path={self.toolkit}"]
        return [self.binary, *options, *arguments, "--", *self.flags]

    def cudalint(self, *arguments: str, jobs: int = 1) -> Cost:
        return measure(self.command(f"--jobs={jobs}", *arguments), self.folder)

    def tidy(self, file: str) -> Cost:
        flags = [flag for flag in self.flags if flag.startswith(("-I", "-isystem", "-D", "-std"))]
        cuda = ["-xcuda", "--cuda-host-only", f"--cuda-path={self.toolkit}", "-nocudalib"]
        options = ["--config={Checks: '-*,clang-analyzer-*,bugprone-*'}", file, "--", *cuda]
        headers = [f"-isystem{self.toolkit}/include/cccl", f"-idirafter{STAND_INS}"]
        command = ["timeout", str(TIDY_SECONDS), "clang-tidy-22", *options, *headers, *flags]
        return measure(command, self.folder)

    def comment(self, *files: str) -> None:
        """Moves every line down, and changes no code."""
        for path in (self.folder / file for file in files):
            path.write_bytes(b"// edited\n" + path.read_bytes().removeprefix(b"\xef\xbb\xbf"))

    def edit(self, *files: str) -> None:
        """Adds a statement to the last function of each file, or a function if it shows none."""
        for path in (self.folder / file for file in files):
            text = path.read_bytes()
            ends = [match.end() for match in FUNCTION.finditer(text)]
            if ends:
                path.write_bytes(text[: ends[-1]] + b"\n(void)0;" + text[ends[-1] :])
            else:
                path.write_bytes(text + b"\nstatic void edited%d() {}\n" % len(text))


def show(situation: str, ours: float, theirs: float, target: int) -> None:
    ratio = theirs / ours
    print(f"{situation:38}{ours:9.3f} s {theirs:9.1f} s {ratio:8.1f}x {target:6}x", flush=True)


def compare_project(bench: Bench, files: list[str], sample: list[str]) -> None:
    theirs = {file: bench.tidy(file) for file in sample}
    total = sum(cost.cpu for cost in theirs.values()) * len(files) / len(sample)
    show(f"empty cache, {len(files)} files", bench.cudalint(*files).cpu, total, 10)
    bench.edit(*files)
    show("a function edited in every source", bench.cudalint(*files).cpu, total, 25)
    bench.comment(*files)
    show("a comment added to every source", bench.cudalint(*files).cpu, total, 25)
    show("nothing changed", bench.cudalint(*files).cpu, total, 200)
    bench.edit(*sample)
    share = max(bench.cudalint(file).megabytes / theirs[file].megabytes for file in sample)
    print(f"peak memory: at most {share:.0%} of clang-tidy's on the same file")
    walls = []
    for jobs in (1, 2):
        bench.edit(*sample)
        walls.append(bench.cudalint(*sample, jobs=jobs).wall)
    print(f"two cores against one, by the clock: {walls[0] / walls[1]:.2f}x")


def compare_each(bench: Bench, files: list[str]) -> None:
    for file in files:
        bench.cudalint(file)
        bench.edit(file)
        ours, theirs = bench.cudalint(file), bench.tidy(file)
        show(f"{Path(file).name}, edited", ours.cpu, theirs.cpu, 1)
        print(f"{'  peak memory':38}{ours.megabytes:7} MiB {theirs.megabytes:7} MiB")


def measure_lines(bench: Bench, files: list[str]) -> None:
    lines = sum((bench.folder / file).read_bytes().count(b"\n") for file in files)
    seconds = bench.cudalint(*files).cpu
    print(f"{lines} lines in {seconds:.3f} s: {lines / seconds:.0f} lines a second")


def send(stream: IO[bytes], method: str, parameters: dict[str, Any], **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def await_diagnostics(stream: IO[bytes], version: int) -> None:
    while header := stream.readline():
        stream.readline()
        message = json.loads(stream.read(int(header.split(b":")[1])))
        if message.get("params", {}).get("version") == version:
            return
    sys.exit("bench: the language server stopped")


def time_keystroke(bench: Bench, file: str) -> float:
    """From a change of an open file to the first diagnostics for the new text."""
    uri, text = (bench.folder / file).as_uri(), (bench.folder / file).read_text(errors="replace")
    pipe = subprocess.PIPE
    with subprocess.Popen(bench.command("--lsp"), cwd=bench.folder, stdin=pipe, stdout=pipe) as lsp:
        assert lsp.stdin and lsp.stdout
        send(lsp.stdin, "initialize", {"capabilities": {}}, id=1)
        opened = {"uri": uri, "languageId": "cuda", "version": 1, "text": text}
        send(lsp.stdin, "textDocument/didOpen", {"textDocument": opened})
        await_diagnostics(lsp.stdout, 1)
        changed = {"uri": uri, "version": 2}
        change = {"textDocument": changed, "contentChanges": [{"text": " " + text}]}
        started = time.monotonic()
        send(lsp.stdin, "textDocument/didChange", change)
        await_diagnostics(lsp.stdout, 2)
        seconds = time.monotonic() - started
        send(lsp.stdin, "shutdown", {}, id=2)
        send(lsp.stdin, "exit", {})
        lsp.communicate()
    print(f"{'a keystroke in ' + Path(file).name:38}{seconds:9.3f} s", flush=True)
    return seconds


def measure_editor(bench: Bench, files: list[str]) -> None:
    prompt = sum(time_keystroke(bench, file) <= 1 for file in files)
    print(f"within a second: {prompt} of {len(files)} files")


def compare_single_files(bench: Bench) -> None:
    (bench.folder / "small.cu").write_text(SMALL)
    (bench.folder / "thrust.cu").write_text(THRUST)
    theirs = bench.tidy("small.cu").cpu
    show("one small file, empty cache", bench.cudalint("small.cu").cpu, theirs, 1)
    bench.edit("small.cu")
    show("one small file, edited", bench.cudalint("small.cu").cpu, theirs, 10)
    time_keystroke(bench, "small.cu")
    bench.cudalint("thrust.cu")
    bench.edit("thrust.cu")
    theirs = bench.tidy("thrust.cu").cpu
    show("one Thrust file, edited", bench.cudalint("thrust.cu").cpu, theirs, 25)


def repeat(count: int, line: str) -> str:
    """Numbers each copy of the line at `@`, and gives the number before it at `^`."""
    return "".join(line.replace("@", str(n + 1)).replace("^", str(n)) + "\n" for n in range(count))


def program(before: str, body: str) -> str:
    allocate = "int *d; if (cudaMalloc(&d, 1 << 20) || cudaMemset(d, 0, 1 << 20)) return 1;"
    kernel = "__global__ void k(int *d, int v) { d[threadIdx.x] = v; }"
    main = f"int main(int n, char **) {{\n{allocate}\n{body}return cudaFree(d); }}\n"
    return f"{kernel}\n{before}{main}"


def sweep(count: int) -> str:
    stores = repeat(count, "t[threadIdx.x * 1024 + @] = d[@];")
    return f"__global__ void s(int *d) {{ __shared__ int t[8192];\n{stores}}}\n"


def call_chain(count: int) -> str:
    return "int f0(int x) { return x; }\n" + repeat(count, "int f@(int x) { return f^(x) + 1; }")


def switch(count: int) -> str:
    cases = repeat(count, "case @: v = 7 * @; break;")
    return program("", f"int v = 0;\nswitch (n) {{\n{cases}}}\nk<<<1, 64>>>(d, v);\n")


def allocations(count: int) -> str:
    made = repeat(count, "int *p@; if (cudaMalloc(&p@, 1024) != cudaSuccess) return 1;")
    return program("", made + repeat(count, "cudaFree(p@);"))


def compare_long_functions(bench: Bench) -> None:
    texts = {"10000-cases.cu": switch(10000), "5000-allocations.cu": allocations(5000)}
    for name, text in texts.items():
        (bench.folder / name).write_text(text)
    compare_each(bench, list(texts))


CHECK = "if (cudaGetLastError()) return 1;"
KERNEL = "__global__ void k@(int *d) { d[threadIdx.x] = @; }"
BRANCH = "if (g(@)) n += @;"
EARLY_RETURN = "int *p@; cudaMalloc(&p@, 1024); if (g(@)) return 1;"
AXES: dict[str, tuple[int, Callable[[int], str]]] = {
    "lines": (2000, lambda n: program("", repeat(n, "int v@ = n * @ + 1;"))),
    "functions": (500, lambda n: program(repeat(n, "int f@(int x) { return x + @; }"), "")),
    "kernels": (100, lambda n: program(repeat(n, KERNEL), "")),
    "launches": (100, lambda n: program("", repeat(n, "k<<<1, 64>>>(d, @);" + CHECK))),
    "call depth": (50, lambda n: program(call_chain(n), "")),
    "branches in a row": (200, lambda n: program("int g(int);\n", repeat(n, BRANCH))),
    "cases of a switch": (1000, switch),
    "checked allocations": (500, allocations),
    "early returns": (500, lambda n: program("int g(int);\n", repeat(n, EARLY_RETURN))),
    "shared accesses": (50, lambda n: program(sweep(n), "s<<<1, 8>>>(d);" + CHECK)),
    "findings": (200, lambda n: program("", repeat(n, "cudaMemset(d, @, 4);"))),
}


def write_database(folder: Path, count: int) -> None:
    names = [f"file{number}.cu" for number in range(count)]
    for name in names:
        (folder / name).write_text(f"{SMALL}// one of {count}\n")
    entries = [{"directory": str(folder), "file": n, "command": f"nvcc -c {n}"} for n in names]
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def show_growth(axis: str, size: int, cost_at: Callable[[int], Cost]) -> None:
    usual, large = cost_at(size), cost_at(10 * size)
    times = f"{usual.cpu:9.3f} s{large.cpu:9.3f} s{large.cpu / usual.cpu:7.1f}x"
    print(f"{axis:20}{size:6}{times}{usual.megabytes:6} MiB{large.megabytes:6} MiB", flush=True)


def measure_growth(bench: Bench, database_size: int) -> None:
    def cost_of(text: str) -> Cost:
        (bench.folder / "generated.cu").write_text(text)
        return bench.cudalint("generated.cu")

    def cost_of_generated(generate: Callable[[int], str], count: int) -> Cost:
        return cost_of(generate(count))

    def cost_of_database(count: int) -> Cost:
        write_database(bench.folder, count)
        return bench.cudalint("-p", ".")

    cost_of(SMALL)
    print(f"{'growth':20}{'size':>6}{'usual':>11}{'ten times':>11}")
    for axis, (size, generate) in AXES.items():
        show_growth(axis, size, partial(cost_of_generated, generate))
    show_growth("files in a database", database_size // 10, cost_of_database)


PARTS = {
    "project": "the folder's files together",
    "each": "each sampled file alone",
    "editor": "a keystroke in each sampled file",
    "lines": "lines a second, for Fortran",
    "files": "a small file and one with Thrust",
    "long": "two very long functions",
    "growth": "generated inputs of two sizes",
}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", default="**/*.cu", help="patterns within the folder")
    parser.add_argument("--every", type=int, default=1, help="sample every Nth file")
    parser.add_argument("--flags", default="", help="nvcc flags; paths are relative to the folder")
    parser.add_argument("--cuda-path", default=os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    parser.add_argument("--database", type=int, default=10000, help="files in the larger one")
    parts = "; ".join(f"{name}: {meaning}" for name, meaning in PARTS.items())
    parser.add_argument("--only", nargs="+", choices=PARTS, help=parts)
    parser.set_defaults(only=["project", "files", "long", "growth"])
    return parser.parse_args()


def main() -> None:
    options = read_options()
    found = {file for pattern in options.files.split() for file in options.folder.glob(pattern)}
    files = sorted(str(file.relative_to(options.folder)) for file in found)
    if not files:
        sys.exit(f"bench: nothing in {options.folder} matches {options.files}")
    sample = files[options.every // 2 :: options.every] or files
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as copy:
        generated = Bench(os.path.abspath(options.binary), options.cuda_path, Path(scratch), [])
        history = shutil.ignore_patterns(".git")
        shutil.copytree(options.folder, copy, ignore=history, dirs_exist_ok=True)
        project = generated._replace(folder=Path(copy), flags=options.flags.split())
        parts = {
            "project": partial(compare_project, project, files, sample),
            "each": partial(compare_each, project, sample),
            "editor": partial(measure_editor, project, sample),
            "lines": partial(measure_lines, project, files),
            "files": partial(compare_single_files, generated),
            "long": partial(compare_long_functions, generated),
            "growth": partial(measure_growth, generated, options.database),
        }
        if {"project", "each", "files", "long"} & set(options.only):
            print(f"{'':38}{'cudalint':>11} {'clang-tidy':>11} {'ratio':>9} {'target':>7}")
        for part in options.only:
            parts[part]()


if __name__ == "__main__":
    main()
