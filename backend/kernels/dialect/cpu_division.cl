// On x86 an integer division by zero, or of the least number by -1, would kill the process, where a GPU gives
// some number. These macros of the assembler take the place of the instructions that divide, wherever the
// compiler has put one, and step around those two divisors. `{disp32}` only hides the real instruction from
// its macro.
// clang-format off
#ifdef __x86_64__
asm(R"(
.macro vex_guard_division size, quotient, remainder
    .macro div\size divisor:vararg
        cmp\size $0, \divisor
        je 1f
        {disp32} div\size \divisor
1:
    .endm
    .macro idiv\size divisor:vararg
        cmp\size $0, \divisor
        je 2f
        cmp\size $-1, \divisor
        jne 1f
        neg\size \quotient
        mov\size $0, \remainder
        jmp 2f
1:      {disp32} idiv\size \divisor
2:
    .endm
.endm
vex_guard_division b, %al, %ah
vex_guard_division w, %ax, %dx
vex_guard_division l, %eax, %edx
vex_guard_division q, %rax, %rdx
)");
#endif
