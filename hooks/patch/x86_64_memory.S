// memset, memcpy and memmove for the library's own code, through the linker's --wrap. glibc's would change
// vector registers, which the thunk does not save.
        .macro  function name
        .globl  \name
        .hidden \name
        .type   \name, @function
\name:
        .endm

        .text
        function __wrap_memset
        .cfi_startproc
        mov     %esi, %eax
        mov     %rdi, %rsi
        mov     %rdx, %rcx
        rep stosb
        mov     %rsi, %rax
        ret
        .cfi_endproc

        function __wrap_memcpy
        function __wrap_memmove
        .cfi_startproc
        mov     %rdi, %rax
        mov     %rdi, %rcx
        sub     %rsi, %rcx
        cmp     %rdx, %rcx
        jb      1f              // the target starts inside the source
        mov     %rdx, %rcx
        rep movsb
        ret
1:      movzbl  -1(%rsi, %rdx), %ecx
        mov     %cl, -1(%rdi, %rdx)
        dec     %rdx
        jnz     1b
        ret
        .cfi_endproc

        .section .note.GNU-stack, "", @progbits
