/* `tamis cpu`: prints what the CPU supports, and which tier of kernels runs. */
#include <stdio.h>

#include "cli.h"

static int run_cpu(const struct arguments *arguments)
{
    tamis_error error;
    tamis_isa in_use;
    const int status = tamis_isa_select(TAMIS_ISA_BEST, &in_use, &error);

    (void)arguments;
    if (status)
        return report(status, &error);
    printf("%s\ntiers:", tamis_isa_name(in_use));
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++)
        if (tamis_isa_available(isa))
            printf(" %s", tamis_isa_name(isa));
    printf("\nfeatures:");
    for (size_t i = 0; tamis_cpu_feature(i); i++)
        printf(" %s", tamis_cpu_feature(i));
    printf("\n");
    return EXIT_OK;
}

const struct command cpu_command = {
    .name = "cpu",
    .summary = "Show the tier of kernels in use, and what this CPU offers",
    .details = "The first line is the tier in use. The environment variable TAMIS_ISA caps it at\n"
               "scalar, portable, neon, avx2 or avx512.\n",
    .run = run_cpu,
};
