/* Only in the shared library, where cmake/tamis.map.in gives it the version of this release. */
#include <tamis/base.h>

TAMIS_API const char tamis_private_release[] = TAMIS_VERSION;
