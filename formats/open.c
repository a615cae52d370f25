#include <tamis/formats.h>

#include "formats/ipc/source.h"
#include "formats/store/store.h"

#define DEFAULT_MAX_BUFFER_SIZE (INT64_C(2) << 30)

static int copy_options(tamis_open_options *ours, const tamis_open_options *theirs,
                        tamis_error *error)
{
    TAM_TRY(tam_options_copy(ours, sizeof *ours, theirs, error));
    if (ours->max_buffer_size < 0)
        return TAM_FAIL(error, EINVAL, "max_buffer_size is negative");
    if (!ours->max_buffer_size)
        ours->max_buffer_size = DEFAULT_MAX_BUFFER_SIZE;
    return 0;
}

int tamis_source_open(const char *path, const tamis_open_options *options, tamis_source **out,
                      tamis_error *error)
{
    tamis_open_options ours;
    struct tam_file_info info;
    struct tam_input input;

    if (!path || !out)
        return TAM_FAIL(error, EINVAL, "the path or the place for the source is NULL");
    *out = NULL;
    TAM_TRY(copy_options(&ours, options, error));
    TAM_TRY(tam_file_stat(path, &info, error));
    if (info.kind == TAM_FILE_FOLDER) {
        TAM_TRY(tam_ipc_open_folder(path, &ours, out, error));
    } else {
        TAM_TRY(tam_input_open(&input, path, error));
        TAM_TRY(tam_ipc_open_input(input, &ours, out, error));
    }
    if (info.kind == TAM_FILE_SPECIAL)
        return 0;

    const int status =
        tam_store_attach(*out, path, info.kind == TAM_FILE_FOLDER, ours.index_folder, error);

    if (status) {
        tamis_source_free(*out);
        *out = NULL;
    }
    return status;
}

int tamis_source_open_fd(int fd, const char *name, const tamis_open_options *options,
                         tamis_source **out, tamis_error *error)
{
    tamis_open_options ours;
    struct tam_input input;

    if (!out)
        return TAM_FAIL(error, EINVAL, "the place for the source is NULL");
    *out = NULL;
    TAM_TRY(copy_options(&ours, options, error));
    TAM_TRY(tam_input_open_fd(&input, fd, name ? name : "the input", error));
    return tam_ipc_open_input(input, &ours, out, error);
}
