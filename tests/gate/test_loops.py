"""The model of the AVX-512 kernels: that it finds their loops, and fails a slower one."""

import platform
import subprocess

import pytest
from gate import baseline, loops
from gate.counter import Count, Counts
from gate.driver import ROOT

NESTED = """
   0: xorl %eax, %eax
   2: jmp 0x8 <f+0x8>
   4: incq %rax
   6: je 0x14 <f+0x14>
   8: vpxord %zmm0, %zmm0, %zmm0
   a: nopl (%rax)
   c: vpaddd (%rdi), %zmm0, %zmm0  # a comment
   e: jne 0xc <f+0xc>
  10: jmp 0x4 <f+0x4>
  14: decq %rax
  16: jne 0x14 <f+0x14>
  18: retq
  19: jmp 0x18 <f+0x18>
"""


def test_each_loop_is_found_once_with_its_depth():
    found = [
        ([line.split()[0] for block in blocks for line in block.code], weight)
        for blocks, weight in loops.find_loops(loops.basic_blocks(NESTED))
    ]
    assert found == [
        (["incq", "je", "vpxord", "jmp"], 1),
        (["vpaddd", "jne"], loops.NESTING),
        (["decq", "jne"], 1),
    ]


SHARED_STEP = """
#include "kernels/avx512/lanes.h"
#include "kernels/generic/member.h"
void install(struct tam_member_slots *slots) { install_member(slots); }
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs a compiler for x86-64")
def test_lists_whose_masks_pass_through_general_registers_fail(tmp_path):
    """The shared step does that, and was timed at half the speed of AVX2 on a Zen 4."""
    flags = [f"-m{name}" for name in ["bmi", "bmi2", "popcnt", "avx512bw", "avx512dq", "avx512vl"]]
    (tmp_path / "shared.c").write_text(SHARED_STEP)
    sources = {"own": ROOT / "kernels/avx512/member.c", "shared": tmp_path / "shared.c"}
    command = ["gcc", "-O3", "-c", f"-I{ROOT}", f"-I{ROOT}/include", *flags]
    compilers = [subprocess.Popen([*command, c, "-o", tmp_path / o]) for o, c in sources.items()]
    assert [compiler.wait() for compiler in compilers] == [0, 0]
    own, shared = (
        Counts("", {case: Count(n, 1) for case, n in loops.model_object(tmp_path / name).items()})
        for name in sources
    )
    failed = {line.partition(":")[0] for line in baseline.compare(own, shared).failures}
    assert {f"list_{bits}/{cpu}" for bits in (32, 64) for cpu in loops.CPUS} <= failed
    assert all(case.startswith("list_") for case in failed)
