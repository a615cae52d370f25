/* tamis_version() and tamis_free(). */
#include <stdlib.h>

#include <tamis/base.h>

const char *tamis_version(void)
{
    return TAMIS_VERSION;
}

void tamis_free(void *memory)
{
    free(memory);
}
