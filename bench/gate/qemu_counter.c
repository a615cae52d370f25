/* A plugin of qemu. At each mark of the driver, it prints how many instructions have run since the
 * last one. Given an argument, it also writes each case's instructions to the file `trace`, in the
 * order that they ran. Distributions ship no qemu-plugin.h, so this declares the little that it
 * uses. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AARCH64_GETPPID = 173, READS_NO_REGISTERS = 0 };

struct block;
struct instruction;

typedef void on_translation(uint64_t plugin, struct block *block);
typedef void on_execution(unsigned cpu, void *argument);
typedef void on_return(uint64_t plugin, unsigned cpu, int64_t system_call, int64_t result);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, on_translation *callback);
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, on_execution *callback, int flags,
                                          void *argument);
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t plugin, on_return *callback);
size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
void *qemu_plugin_insn_haddr(const struct instruction *instruction);

int qemu_plugin_install(uint64_t plugin, const void *qemu, int argc, char **argv);

int qemu_plugin_version = PLUGIN_VERSION;

/* The instructions of a block, which runs whole. */
struct code {
    size_t count;
    uint32_t words[];
};

static uint64_t instructions;
static FILE *trace;
static bool in_case;

static void add(unsigned cpu, void *argument)
{
    const struct code *code = argument;

    (void)cpu;
    instructions += code->count;
    if (trace && in_case)
        fwrite(code->words, sizeof *code->words, code->count, trace);
}

static void instrument(uint64_t plugin, struct block *block)
{
    const size_t count = qemu_plugin_tb_n_insns(block);
    struct code *code = malloc(sizeof *code + count * sizeof *code->words); /* kept for good */

    (void)plugin;
    if (!code)
        abort();
    code->count = count;
    for (size_t i = 0; trace && i < count; i++)
        memcpy(&code->words[i], qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(block, i)), 4);
    qemu_plugin_register_vcpu_tb_exec_cb(block, add, READS_NO_REGISTERS, code);
}

/* The line is the one that callgrind writes. */
static void mark(uint64_t plugin, unsigned cpu, int64_t system_call, int64_t result)
{
    (void)plugin, (void)cpu, (void)result;
    if (system_call == AARCH64_GETPPID) {
        fprintf(stderr, "totals: %" PRIu64 "\n", instructions);
        instructions = 0;
        in_case = !in_case;
        if (trace)
            fflush(trace);
    }
}

int qemu_plugin_install(uint64_t plugin, const void *qemu, int argc, char **argv)
{
    (void)qemu, (void)argv;
    trace = argc ? fopen("trace", "wb") : NULL;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, instrument);
    qemu_plugin_register_vcpu_syscall_ret_cb(plugin, mark);
    return argc && !trace;
}
