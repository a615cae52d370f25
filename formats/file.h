#ifndef TAMIS_FORMATS_FILE_H
#define TAMIS_FORMATS_FILE_H
#include "formats/io/durable.h"
#include "formats/io/local.h"
#include "formats/io/output.h"
#include "formats/io/path.h"
#define tam_file_stat(...)   tam_storage_stat(tam_local_storage(false), __VA_ARGS__)
#define tam_folder_list(...) tam_storage_list(tam_local_storage(false), __VA_ARGS__)
#endif
