// Entered with the context on top of the caller's return address. thunk.h describes the frame.
#define FRAME 288
#define ORIGINAL (200 - FRAME)
#define REGISTERS (208 - FRAME)
#define ARGUMENTS 24
#define SKIP_CALL -1

// The handlers touch vector registers only inside `aside`, which saves them.
        .macro  save
        .set    slot, REGISTERS
        .irp    name, rdi, rsi, rdx, rcx, r8, r9, r10, r11
        mov     %\name, slot(%rbp)
        .set    slot, slot + 8
        .endr
        mov     %rax, -8(%rbp)
        .endm

        .macro  restore
        .set    slot, REGISTERS
        .irp    name, rdi, rsi, rdx, rcx, r8, r9, r10, r11
        mov     slot(%rbp), %\name
        .set    slot, slot + 8
        .endr
        mov     -8(%rbp), %rax
        .endm

        .macro  handler name
        lea     -FRAME(%rbp), %rdi
        mov     %rdi, %rsp
        and     $-16, %rsp
        call    \name
        .endm

        .macro  thunk kind
        .globl  whofreed_\kind\()_thunk, whofreed_\kind\()_thunk_return
        .hidden whofreed_\kind\()_thunk, whofreed_\kind\()_thunk_return
        .type   whofreed_\kind\()_thunk, @function
        .p2align 4
whofreed_\kind\()_thunk:
        .cfi_startproc
        .cfi_personality 0x1b, whofreed_\kind\()_unwind
        .cfi_def_cfa_offset 16
        endbr64
        push    %rbp
        .cfi_def_cfa_offset 24
        .cfi_offset %rbp, -24
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
        sub     $FRAME, %rsp
        save
        handler whofreed_before_\kind\()_call
        test    %rax, %rax
        js      5f

        // A copy of the stack arguments, aligned as the caller had them.
        lea     FRAME + ARGUMENTS + 63(%rax), %rcx
        and     $-64, %rcx
        lea     ARGUMENTS(%rbp), %rdx
        sub     %rcx, %rdx
        mov     %rdx, %rsp
        cmp     $128, %rax
        jb      2f
        mov     %rax, %rcx
        lea     ARGUMENTS(%rbp), %rsi
        mov     %rsp, %rdi
        rep movsb
        jmp     4f
1:      mov     ARGUMENTS(%rbp, %rax), %rcx
        mov     %rcx, (%rsp, %rax)
2:      sub     $8, %rax
        jns     1b

4:      restore
        call    *ORIGINAL(%rbp)
whofreed_\kind\()_thunk_return:
        save
        handler whofreed_after_\kind\()_call
3:      restore
        .cfi_remember_state
        leave
        .cfi_def_cfa %rsp, 16
        .cfi_restore %rbp
        lea     8(%rsp), %rsp
        .cfi_def_cfa_offset 8
        ret

        .cfi_restore_state
5:      cmp     $SKIP_CALL, %rax
        je      3b
        mov     ORIGINAL(%rbp), %rax
        mov     %rax, 8(%rbp)
        restore
        leave
        .cfi_def_cfa %rsp, 16
        .cfi_restore %rbp
        lea     8(%rsp), %rsp
        .cfi_def_cfa_offset 8
        jmp     *-8(%rsp)
        .cfi_endproc
        .size   whofreed_\kind\()_thunk, . - whofreed_\kind\()_thunk
        .endm

        .text
        thunk   pool
        thunk   mpi
        thunk   gpu

        .section .note.GNU-stack, "", @progbits
