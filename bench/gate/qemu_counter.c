/* A plugin of qemu. At each mark of the driver, it prints how many instructions have run since the
 * last one. Distributions ship no qemu-plugin.h, so this declares the little that it uses. */
#include <inttypes.h>
#include <stdio.h>

enum { AARCH64_GETPPID = 173, READS_NO_REGISTERS = 0 };

struct block;

typedef void on_translation(uint64_t plugin, struct block *block);
typedef void on_execution(unsigned cpu, void *argument);
typedef void on_return(uint64_t plugin, unsigned cpu, int64_t system_call, int64_t result);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, on_translation *callback);
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, on_execution *callback, int flags,
                                          void *argument);
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t plugin, on_return *callback);
size_t qemu_plugin_tb_n_insns(const struct block *block);

int qemu_plugin_install(uint64_t plugin, const void *qemu, int argc, char **argv);

int qemu_plugin_version = PLUGIN_VERSION;

static uint64_t instructions;

static void add(unsigned cpu, void *count)
{
    (void)cpu;
    instructions += (uintptr_t)count;
}

static void instrument(uint64_t plugin, struct block *block)
{
    (void)plugin;
    qemu_plugin_register_vcpu_tb_exec_cb(block, add, READS_NO_REGISTERS,
                                         (void *)qemu_plugin_tb_n_insns(block));
}

/* The line is the one that callgrind writes. */
static void mark(uint64_t plugin, unsigned cpu, int64_t system_call, int64_t result)
{
    (void)plugin, (void)cpu, (void)result;
    if (system_call == AARCH64_GETPPID) {
        fprintf(stderr, "totals: %" PRIu64 "\n", instructions);
        instructions = 0;
    }
}

int qemu_plugin_install(uint64_t plugin, const void *qemu, int argc, char **argv)
{
    (void)qemu, (void)argc, (void)argv;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, instrument);
    qemu_plugin_register_vcpu_syscall_ret_cb(plugin, mark);
    return 0;
}
