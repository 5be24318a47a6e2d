#include "lib/stepper.h"

#include "base/array.h"

#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

size_t stepper_read(const struct stepper *stepper, uint64_t address, void *bytes, size_t size)
{
    ssize_t got = pread(stepper->memory, bytes, size, (off_t)address);
    return got < 0 ? 0 : (size_t)got;
}

static uint64_t word_at(const struct stepper *stepper, uint64_t address)
{
    uint64_t word = 0;
    stepper_read(stepper, address, &word, sizeof word);
    return word;
}

static bool transfer_registers(const struct stepper *stepper, bool sets, void *bytes, size_t size)
{
    struct iovec vector = {bytes, size};
    return ptrace(sets ? PTRACE_SETREGSET : PTRACE_GETREGSET, stepper->child, (long)NT_PRSTATUS,
                  &vector) == 0;
}

#if defined __aarch64__

static bool read_registers(struct stepper *stepper)
{
    struct user_regs_struct all;
    if (!transfer_registers(stepper, false, &all, sizeof all))
        return false;
    memcpy(stepper->registers, all.regs, sizeof all.regs);
    stepper->registers[31] = stepper->sp = all.sp;
    stepper->registers[32] = stepper->pc = all.pc;
    return true;
}

/* At a function's first instruction. */
static struct stepper_call call_just_made(const struct stepper *stepper)
{
    return (struct stepper_call){stepper->registers[30], stepper->sp, false};
}

static bool is_call(uint64_t code)
{
    return (code & 0xfc000000) == 0x94000000 || (code & 0xfffffc1f) == 0xd63f0000; /* bl, blr */
}

/* A step between an exclusive load and its store makes the store fail for ever, so it is done here.
 */
static bool emulate(struct stepper *stepper, uint64_t code)
{
    struct user_regs_struct all;
    if ((code & 0x3fe00000) != 0x08000000 || !transfer_registers(stepper, false, &all, sizeof all))
        return false;
    uint64_t value = (code & 31) == 31 ? 0 : all.regs[code & 31];
    off_t place = (off_t)stepper->registers[code >> 5 & 31];
    all.regs[code >> 16 & 31] = 0;
    all.pc += 4;
    return pwrite(stepper->memory, &value, 1u << (code >> 30 & 3), place) > 0 &&
           transfer_registers(stepper, true, &all, sizeof all);
}

#else

static bool read_registers(struct stepper *stepper)
{
#if defined __x86_64__
    struct user_regs_struct all;
    if (!transfer_registers(stepper, false, &all, sizeof all))
        return false;
    const uint64_t ordered[] = {all.rax, all.rbx, all.rcx, all.rdx, all.rsi, all.rdi,
                                all.rbp, all.rsp, all.rip, all.r8,  all.r9,  all.r10,
                                all.r11, all.r12, all.r13, all.r14, all.r15};
    memcpy(stepper->registers, ordered, sizeof ordered);
    stepper->sp = all.rsp;
    stepper->pc = all.rip;
    return true;
#else
    (void)stepper, (void)transfer_registers;
    return false;
#endif
}

/* At a function's first instruction. */
static struct stepper_call call_just_made(const struct stepper *stepper)
{
    return (struct stepper_call){word_at(stepper, stepper->sp), stepper->sp + 8, false};
}

static bool is_call(uint64_t code)
{
    static const uint8_t prefixes[] = {0x3e, 0x66, 0x67, 0xf2};
    while ((code & 0xf0) == 0x40 || memchr(prefixes, (uint8_t)code, sizeof prefixes))
        code >>= 8;
    return (code & 0xff) == 0xe8 || (code & 0x38ff) == 0x10ff;
}

static bool emulate(struct stepper *stepper, uint64_t code)
{
    (void)stepper, (void)code;
    return false;
}

#endif

/* The signal that stopped the child, or 0 if it is gone. */
static int wait_for_stop(struct stepper *stepper)
{
    int status;
    if (waitpid(stepper->child, &status, 0) != stepper->child || !WIFSTOPPED(status)) {
        stepper->child = 0;
        return 0;
    }
    return read_registers(stepper) ? WSTOPSIG(status) : 0;
}

static int resume(struct stepper *stepper, int signal)
{
    if (ptrace(PTRACE_SINGLESTEP, stepper->child, 0L, (long)signal) != 0)
        return 0;
    return wait_for_stop(stepper);
}

static bool enter(struct stepper *stepper, struct stepper_call call)
{
    if (stepper->call_count == COUNT_OF(stepper->calls))
        return false;
    stepper->calls[stepper->call_count++] = call;
    return true;
}

static void leave_returned_calls(struct stepper *stepper)
{
    for (; stepper->call_count; stepper->call_count--) {
        const struct stepper_call *call = &stepper->calls[stepper->call_count - 1];
        if (stepper->sp < call->sp || (stepper->pc != call->returns_to && !call->by_signal))
            return;
    }
}

static void run_traced(void (*function)(void))
{
    /* In a session of its own it gets no signal from the terminal. */
    if (setsid() >= 0 && ptrace(PTRACE_TRACEME, 0, 0L, 0L) == 0 && kill(getpid(), SIGSTOP) == 0)
        function();
    _exit(0);
}

bool stepper_start(struct stepper *stepper, void (*function)(void))
{
    *stepper = (struct stepper){.child = fork(), .memory = -1};
    if (stepper->child == 0)
        run_traced(function);
    if (stepper->child < 0 || wait_for_stop(stepper) != SIGSTOP)
        return false;
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d/mem", (int)stepper->child);
    stepper->memory = open(path, O_RDWR);
    while (stepper->pc != (uintptr_t)function)
        if (resume(stepper, 0) != SIGTRAP)
            return false;
    return stepper->memory >= 0 && enter(stepper, call_just_made(stepper));
}

bool stepper_step(struct stepper *stepper)
{
    uint64_t code = word_at(stepper, stepper->pc);
    if (emulate(stepper, code))
        return read_registers(stepper);
    int signal = resume(stepper, 0);
    if (!signal)
        return false;
    if (signal != SIGTRAP)
        return enter(stepper, (struct stepper_call){stepper->pc, stepper->sp, true}) &&
               resume(stepper, signal) == SIGTRAP && enter(stepper, call_just_made(stepper));
    if (is_call(code))
        return enter(stepper, call_just_made(stepper));
    leave_returned_calls(stepper);
    return stepper->call_count > 0;
}

void stepper_end(struct stepper *stepper)
{
    if (stepper->child > 0 && kill(stepper->child, SIGKILL) == 0)
        waitpid(stepper->child, NULL, 0);
    if (stepper->memory >= 0)
        close(stepper->memory);
}
