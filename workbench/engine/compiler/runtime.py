"""The few routines that are written in LLVM's own language. Its intrinsics need no declarations."""

from __future__ import annotations

from workbench.engine.compiler import abi
from workbench.engine.compiler.arithmetic import C_LIBRARY
from workbench.engine.compiler.emitter import wrapped
from workbench.engine.compiler.heap import CAPACITY, ITEMS
from workbench.engine.compiler.translation import MemoryMap
from workbench.rules.chance import MIX_1, MIX_2

_SMALLEST_BLOCK = 1024  # words


def runtime(memory: MemoryMap) -> str:
    # `nobuiltin` keeps LLVM from replacing a call with arithmetic that rounds differently from Python's.
    library = (f"declare double @{name}({', '.join(['double'] * n)}) nobuiltin\n" for name, n in C_LIBRARY.items())
    return f"""{"".join(library)}
define internal i64 @mix(i64 %a) alwaysinline {{
  %a30 = lshr i64 %a, 30
  %ax = xor i64 %a, %a30
  %b = mul i64 %ax, {wrapped(MIX_1)}
  %b27 = lshr i64 %b, 27
  %bx = xor i64 %b, %b27
  %c = mul i64 %bx, {wrapped(MIX_2)}
  %c31 = lshr i64 %c, 31
  %cx = xor i64 %c, %c31
  %result = lshr i64 %cx, 1
  ret i64 %result
}}

define internal i64 @below(i64 %state, i64 %count) alwaysinline {{
  %bits = call i64 @mix(i64 %state)
  %wide_bits = zext i64 %bits to i128
  %wide_count = zext i64 %count to i128
  %product = mul i128 %wide_bits, %wide_count
  %scaled = lshr i128 %product, 63
  %result = trunc i128 %scaled to i64
  ret i64 %result
}}

; Makes the block whose address is in %cell hold %needed words. Returns 0 if that is over %most, or memory runs out.
define internal i64 @enlarge(ptr %m, i64 %cell, i64 %needed, i64 %most) noinline cold {{
  %too_many = icmp ugt i64 %needed, %most
  br i1 %too_many, label %refuse, label %ask
ask:
  %address_at = getelementptr i64, ptr %m, i64 %cell
  %size_at = getelementptr i64, ptr %address_at, i64 -1
  %reallocate_at = getelementptr i64, ptr %m, i64 {abi.REALLOCATE}
  %doubled = mul i64 %needed, 2
  %roomy = call i64 @llvm.smax.i64(i64 %doubled, i64 {_SMALLEST_BLOCK})
  %size = call i64 @llvm.smin.i64(i64 %roomy, i64 %most)
  %bytes = mul i64 %size, 8
  %old = load ptr, ptr %address_at
  %reallocate = load ptr, ptr %reallocate_at
  %new = call ptr %reallocate(ptr %old, i64 %bytes) nounwind
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %refuse, label %keep
keep:
  store ptr %new, ptr %address_at
  store i64 %size, ptr %size_at
  ret i64 1
refuse:
  ret i64 0
}}

; Moves a list's items to a place with room for %capacity. Returns 0 if the heap is full.
define internal i64 @grow(ptr %m, i64 %list, i64 %width, i64 %capacity) noinline {{
  %top_at = getelementptr i64, ptr %m, i64 {abi.HEAP_TOP}
  %heap_at = getelementptr i64, ptr %m, i64 {abi.HEAP}
  %room_at = getelementptr i64, ptr %heap_at, i64 -1
  %top = load i64, ptr %top_at
  %room = load i64, ptr %room_at
  %size = mul i64 %capacity, %width
  %new_top = add i64 %top, %size
  %too_many = icmp ugt i64 %capacity, {abi.HEAP_CELLS}
  br i1 %too_many, label %refuse, label %measure
measure:
  %fits = icmp sle i64 %new_top, %room
  br i1 %fits, label %move, label %enlarge
enlarge:
  %enlarged = call i64 @enlarge(ptr %m, i64 {abi.HEAP}, i64 %new_top, i64 {abi.HEAP_CELLS})
  %full = icmp eq i64 %enlarged, 0
  br i1 %full, label %refuse, label %move
refuse:
  ret i64 0
move:
  store i64 %new_top, ptr %top_at
  %heap = load ptr, ptr %heap_at
  %length_at = getelementptr i64, ptr %heap, i64 %list
  %capacity_at = getelementptr i64, ptr %length_at, i64 {CAPACITY}
  %items_at = getelementptr i64, ptr %length_at, i64 {ITEMS}
  %length = load i64, ptr %length_at
  %items = load i64, ptr %items_at
  %words = mul i64 %length, %width
  %bytes = mul i64 %words, 8
  %from = getelementptr i64, ptr %heap, i64 %items
  %to = getelementptr i64, ptr %heap, i64 %top
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %bytes, i1 0)
  store i64 %capacity, ptr %capacity_at
  store i64 %top, ptr %items_at
  %escaped_at = getelementptr i64, ptr %m, i64 {abi.ESCAPED}
  %escaped = load i64, ptr %escaped_at
  %oldest = call i64 @llvm.smin.i64(i64 %escaped, i64 %list)
  store i64 %oldest, ptr %escaped_at
  ret i64 1
}}

; Whether the option at %index differs from all before it. Keys come first, so most differ in their first word.
define internal i64 @is_new_option(ptr %m, i64 %index) noinline memory(argmem: read) {{
start:
  %first = getelementptr i64, ptr %m, i64 {memory.options}
  %new = getelementptr [{memory.option_stride} x i64], ptr %first, i64 %index
  br label %option
option:
  %old = phi ptr [%first, %start], [%next, %word]
  %done = icmp eq ptr %old, %new
  %next = getelementptr i64, ptr %old, i64 {memory.option_stride}
  br i1 %done, label %yes, label %word
word:
  %at = phi i64 [0, %option], [%after, %same]
  %old_at = getelementptr i64, ptr %old, i64 %at
  %new_at = getelementptr i64, ptr %new, i64 %at
  %old_word = load i64, ptr %old_at
  %new_word = load i64, ptr %new_at
  %equal = icmp eq i64 %old_word, %new_word
  br i1 %equal, label %same, label %option
same:
  %after = add i64 %at, 1
  %all = icmp eq i64 %after, {memory.option_stride}
  br i1 %all, label %no, label %word
yes:
  ret i64 1
no:
  ret i64 0
}}
"""
