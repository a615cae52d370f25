"""Models the loops of the AVX-512 kernels in llvm-mca, which needs no CPU that can run them.

A case is one function on one modelled CPU. Its count is the cycles of ITERATIONS turns of each of
its vector loops, added up. A loop within another counts NESTING times as much as that one.
"""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from .driver import GateError, program, run

CPUS = {"zen4": "znver4", "icelake": "icelake-server"}
LAYERS = ("avx512", "vbmi2")
ITERATIONS = 10
NESTING = 4

FUNCTION = re.compile(r"^[0-9a-f]+ <([^>]+)>:\n((?:.+\n)+)", re.MULTILINE)
INSTRUCTION = re.compile(r"^ +([0-9a-f]+):\s+([^#\n]+)", re.MULTILINE)
JUMP = re.compile(r"(j\w+)\s+0x([0-9a-f]+)")
# Padding, and what the model of Zen 4 gives 100 cycles for want of a figure.
UNMODELLED = re.compile(r"nop|call|rep|vzeroupper")


@dataclass(eq=False)
class Block:
    """Instructions that always run together."""

    code: list[str] = field(default_factory=list)
    successors: list["Block"] = field(default_factory=list)


def basic_blocks(listing: str) -> list[Block]:
    """In the order of their addresses."""
    code = {int(address, 16): text.strip() for address, text in INSTRUCTION.findall(listing)}
    jumps = {a: m for a, text in code.items() if (m := JUMP.match(text))}
    starts = {int(jump[2], 16): Block() for jump in jumps.values()}
    blocks: list[Block] = []
    has_ended, falls_through = True, False
    for address, text in code.items():
        if has_ended or address in starts:
            block = starts.get(address, Block())
            if falls_through:
                blocks[-1].successors.append(block)
            blocks.append(block)
        if address in jumps:
            blocks[-1].successors.append(starts[int(jumps[address][2], 16)])
        if not UNMODELLED.search(text):
            blocks[-1].code.append(JUMP.sub(r"\1 0", text.partition(" <")[0]))
        has_ended = text.startswith(("j", "ret"))
        falls_through = not text.startswith(("jmp", "ret"))
    return blocks


def reached_from(start: Block, among: set[Block]) -> set[Block]:
    reached: set[Block] = set()
    pending = [start]
    while pending:
        found = {block for block in pending.pop().successors if block in among} - reached
        reached |= found
        pending += found
    return reached


def find_loops(blocks: list[Block], weight: int = 1) -> Iterator[tuple[list[Block], int]]:
    """Yields each loop's own blocks, without those of the loops within it, and its weight."""
    among = set(blocks)
    reach = {block: reached_from(block, among) for block in blocks}
    taken: set[Block] = set()
    for block in blocks:
        if block in taken or block not in reach[block]:
            continue
        loop = [other for other in blocks if other in reach[block] and block in reach[other]]
        taken.update(loop)
        entered = {to for outside in among.difference(loop) for to in outside.successors}
        header = next((each for each in loop if each in entered), loop[0])
        # Without its header, a loop falls apart into the loops within it.
        inner = list(find_loops([each for each in loop if each is not header], weight * NESTING))
        nested = {each for own, _ in inner for each in own}
        yield [each for each in loop if each not in nested], weight
        yield from inner


def vector_loops(path: Path) -> Iterator[tuple[str, str, int]]:
    """The function, the code and the weight of each loop of an object file that uses AVX-512."""
    listing = run(program("llvm-objdump-19"), "-d", "--no-show-raw-insn", path).stdout
    for function, body in FUNCTION.findall(listing):
        for blocks, weight in find_loops(basic_blocks(body)):
            code = "\n".join(line for block in blocks for line in block.code)
            if re.search(r"%(zmm|k\d)", code):
                yield function.partition(".")[0], code, weight


def cycles(loops: list[str], cpu: str) -> list[int]:
    command = [program("llvm-mca-19"), "-mtriple=x86_64", f"-mcpu={cpu}"]
    command += [f"-iterations={ITERATIONS}", "-all-views=false", "-summary-view"]
    regions = "".join(f"# LLVM-MCA-BEGIN\n{code}\n# LLVM-MCA-END\n" for code in loops)
    totals = re.findall(r"^Total Cycles: +(\d+)$", run(*command, text=regions).stdout, re.M)
    if len(totals) != len(loops):
        raise GateError(f"llvm-mca modelled {len(totals)} of {len(loops)} loops")
    return list(map(int, totals))


def model_object(path: Path) -> dict[str, int]:
    """The counts of an object file, by `function/cpu`."""
    loops = list(vector_loops(path))
    counts: dict[str, int] = {}
    for name, cpu in CPUS.items() if loops else []:
        totals = cycles([code for _, code, _ in loops], cpu)
        for (function, _, weight), total in zip(loops, totals, strict=True):
            case = f"{function}/{name}"
            counts[case] = counts.get(case, 0) + weight * total
    return counts


def objects(build_folder: Path) -> dict[str, Path]:
    """By `layer/family`."""
    found = {
        f"{layer}/{path.name.partition('.')[0]}": path
        for layer in LAYERS
        for path in build_folder.glob(f"kernels/CMakeFiles/tamis-{layer}.dir/avx512/*.o")
    }
    if not found:
        raise GateError(f"{build_folder} has no AVX-512 kernels")
    return found


def model(build_folder: Path) -> dict[str, int]:
    paths = objects(build_folder)
    with ThreadPoolExecutor() as pool:
        modelled = zip(paths, pool.map(model_object, paths.values()), strict=True)
        return {f"{name}/{case}": n for name, counts in modelled for case, n in counts.items()}


def toolchain(build_folder: Path) -> str:
    path = min(objects(build_folder).values())
    comment = run(program("llvm-readelf-19"), "--string-dump=.comment", path).stdout
    version = run(program("llvm-mca-19"), "--version").stdout
    compiler = comment.strip().rpartition("] ")[2].strip()
    return f"{compiler}, llvm-mca {re.findall(r'[0-9]+[.][0-9.]+', version)[0]}"
