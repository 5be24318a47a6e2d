/*
 * loop N: runs N instructions in user mode, and fewer than 100 more to start and stop. The first
 * three quarters are in `most` and the rest in `rest`; every second one is a branch. N is a
 * multiple of 8. It uses no library, so nothing else adds to the count.
 */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name
#define SYS_EXIT 93

FUNCTION(_start)
    ldr x1, [sp, #16]
    mov x19, #0
    mov x3, #10
1:  ldrb w2, [x1], #1
    cbz w2, 2f
    sub x2, x2, #'0'
    madd x19, x19, x3, x2
    b 1b
2:  lsr x19, x19, #3
    add x0, x19, x19, lsl #1
    bl most
    mov x0, x19
    bl rest
    mov x8, #SYS_EXIT
    svc #0
END(_start)

FUNCTION(most)
    subs x0, x0, #1
    b.ne most
    ret
END(most)

FUNCTION(rest)
    subs x0, x0, #1
    b.ne rest
    ret
END(rest)
