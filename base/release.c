/* Defines a symbol that marks the release of libtamis.so. cmake/tamis.map.in gives it this
 * release's version, so that the loader refuses a libtamis-formats.so from another release. The
 * static library leaves this file out. */
#include <tamis/base.h>

TAMIS_API const char tamis_private_release[] = TAMIS_VERSION;
