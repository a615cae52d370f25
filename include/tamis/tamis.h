/* Includes every header of libtamis. To read and write files, also include <tamis/formats.h> and
 * link libtamis-formats. */
#ifndef TAMIS_TAMIS_H
#define TAMIS_TAMIS_H

#include <tamis/arrow.h>
#include <tamis/base.h>
#include <tamis/cpu.h>
#include <tamis/expr.h>
#include <tamis/filter.h>
#include <tamis/function.h>
#include <tamis/join.h>
#include <tamis/kernels.h>
#include <tamis/pushdown.h>
#include <tamis/scan.h>
#include <tamis/schema.h>
#include <tamis/source.h>
#include <tamis/vector.h>
#include <tamis/zonemap.h>

#endif
