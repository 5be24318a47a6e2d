/*
 * namesake STEP...: a program or plugin that tests build several times, each with another -DWORK.
 * The builds are laid out alike, so a name taken from the wrong one looks right but for the name.
 *
 *     work N          N page faults in the function WORK
 *     load LIBRARY    swap the plugin for this one (with -DLOADS), and print its address
 *     call N          N page faults in the plugin's WORK
 *     remove FILE, move FROM TO, make FILE, await FILE
 *     nap N           sleep N ms
 *     churn N         map and unmap executable memory N times
 *     decoy N         N page faults under a frame whose return address is a function pointer
 *     signal N        N page faults in a signal handler
 *     child N REST    run the next N words, a command, in a child with the PID of the child before
 *     exec REST       run the rest, a command
 */
#include "workload.h"

#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#ifdef LOADS
#include <dlfcn.h>
#endif

#ifndef WORK
#define WORK work
#endif

#define EXIT_NOT_ALLOWED 77

/* GNU ld leaves the symbol table out of the build ID, so the builds must differ in more. */
#define QUOTED(name) #name
#define NAME_OF(macro) QUOTED(macro)
__attribute__((used)) static const char build_name[32] = NAME_OF(WORK);

NAMED void WORK(const struct pages *pages)
{
    KEEP_FRAME();
    touch(pages);
}

void entry(int count);
void entry(int count)
{
    struct pages pages = fresh_pages(count);
    WORK(&pages);
}

static void (*plugin_entry)(int);

static void load(const char *path)
{
#ifdef LOADS
    static void *plugin;
    if (plugin)
        dlclose(plugin);
    plugin = dlopen(path, RTLD_NOW);
    void *symbol = plugin ? dlsym(plugin, "entry") : NULL;
    memcpy(&plugin_entry, &symbol, sizeof symbol);
    printf("%p\n", symbol);
#endif
    if (!plugin_entry)
        fail(path);
}

NAMED void never_called(void)
{
    puts("never");
}

/* A frame starts with the caller's frame pointer, and the return address follows. */
NAMED void decoy(int count)
{
    void (*table[2])(void) = {NULL, never_called};
    void *volatile *frame = (void *volatile *)__builtin_frame_address(0);
    void *caller = *frame;
    __asm__ volatile("" : : "r"(table) : "memory");
    *frame = (void *)table;
    entry(count);
    *frame = caller;
}

static volatile sig_atomic_t faults_in_handler;

NAMED void handler(int signal_number)
{
    (void)signal_number;
    entry(faults_in_handler);
}

static void run_child(char **command, int words)
{
    static pid_t last;
    unsigned long long arguments[10] = {
        [4] = SIGCHLD, [8] = last ? (unsigned long)&last : 0, [9] = last != 0};
    long child = syscall(SYS_clone3, arguments, sizeof arguments);
    if (child < 0)
        _exit(EXIT_NOT_ALLOWED);
    if (child == 0) {
        command[words] = NULL;
        execv(command[0], command);
        fail(command[0]);
    }
    last = waitpid((pid_t)child, NULL, 0);
}

static int handle_file(const char *step, char **paths)
{
    if (strcmp(step, "move") == 0)
        return rename(paths[0], paths[1]);
    if (strcmp(step, "remove") == 0)
        return unlink(paths[0]);
    if (strcmp(step, "make") == 0)
        return symlink(".", paths[0]);
    while (access(paths[0], F_OK) != 0)
        usleep(1000);
    return 0;
}

int main(int argc, char **argv)
{
    for (int at = 1; at + 1 < argc; at += 2) {
        const char *step = argv[at];
        int count = (int)strtol(argv[at + 1], NULL, 10);
        if (strcmp(step, "work") == 0) {
            entry(count);
        } else if (strcmp(step, "load") == 0) {
            load(argv[at + 1]);
        } else if (strcmp(step, "call") == 0 && plugin_entry) {
            plugin_entry(count);
        } else if (strcmp(step, "nap") == 0) {
            usleep((useconds_t)count * 1000);
        } else if (strcmp(step, "churn") == 0) {
            while (count--)
                munmap(mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
        } else if (strcmp(step, "decoy") == 0) {
            decoy(count);
        } else if (strcmp(step, "signal") == 0) {
            faults_in_handler = count;
            sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler}, NULL);
            raise(SIGUSR1);
        } else if (strcmp(step, "child") == 0) {
            run_child(argv + at + 2, count);
            at += count;
        } else if (strcmp(step, "exec") == 0) {
            execv(argv[at + 1], argv + at + 1);
            fail(argv[at + 1]);
        } else if (handle_file(step, argv + at + 1) != 0) {
            fail(argv[at + 1]);
        }
        at += strcmp(step, "move") == 0;
    }
    return 0;
}
