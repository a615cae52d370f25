#include "formats/folder/tables.h"

#include <stdlib.h>

#include "formats/io/path.h"

/* Whether a stat failed because of the path, and would always do so. The user may have no access
 * above the source's folder, and the mount of an object store may allow few names there. */
static bool is_out_of_reach(int status)
{
    return status == EACCES || status == EPERM || status == ENOTDIR || status == ENAMETOOLONG ||
           status == EINVAL || status == ENOTSUP;
}

/* Sets *out to the path of a subfolder, or to NULL if there is none. Unless a listing showed the
 * name, one that is out of reach counts as none. */
static int find_folder(const struct tam_storage *storage, struct tam_arena *arena,
                       const char *folder, const char *name, bool is_listed, const char **out,
                       tamis_error *error)
{
    struct tam_file_info info;
    tamis_error problem;

    if (!(*out = tam_path_join(arena, folder, name)))
        return tam_out_of_memory(error);

    const int status = tam_storage_stat(storage, *out, &info, &problem);

    if (status || info.kind != TAM_FILE_FOLDER)
        *out = NULL;
    if (!status || status == ENOENT || (!is_listed && is_out_of_reach(status)))
        return 0;
    return TAM_FAIL_AS(error, status, &problem);
}

/* The subfolders by which tables are known. Some keep their data files only below `data`. */
static const struct {
    const char *subfolder, *table;
    bool only_in_data;
} marks[] = {
    {"_delta_log", "a Delta", false},
    {".hoodie", "a Hudi", false},
    {"_versions", "a Lance", true},
    {"metadata", "an Iceberg", true},
};

/* Sets *out to the kind of table if the folder has its mark. A subfolder called `metadata` is too
 * common to count unless it holds Iceberg's files. */
static int recognize(const struct tam_storage *storage, struct tam_arena *arena, const char *folder,
                     size_t mark, bool is_listed, const char **out, tamis_error *error)
{
    const char *below;
    size_t n_names = 0;
    char **names;

    TAM_TRY(find_folder(storage, arena, folder, marks[mark].subfolder, is_listed, &below, error));
    if (below && strcmp(marks[mark].subfolder, "metadata") != 0)
        *out = marks[mark].table;
    else if (below)
        TAM_TRY(tam_storage_list(storage, arena, below, &names, &n_names, error));
    for (size_t i = 0; i < n_names; i++)
        if (strstr(names[i], ".metadata.json"))
            *out = marks[mark].table;
    return 0;
}

static int refuse(const char *folder, const char *relation, const char *table, tamis_error *error)
{
    tam_error_set(error, "%s: this is %s%s table, whose files may hold deleted rows", folder,
                  relation, table);
    tam_error_set_reason(error, TAMIS_REASON_WRONG_FORMAT);
    tam_error_advise(error, ": %s",
                     strstr(table, "Iceberg")
                         ? "load the table with pyiceberg, and pass it to tamis.scan() in Python"
                         : "read it with a library for such tables");
    return EINVAL;
}

int tam_refuse_table(const struct tam_storage *storage, struct tam_arena *arena, const char *folder,
                     struct tam_folder_entries entries, tamis_error *error)
{
    const char *table = NULL;

    for (size_t i = 0; entries.count && i < TAM_COUNT(marks); i++)
        if (bsearch(&marks[i].subfolder, entries.items, entries.count, sizeof *entries.items,
                    tam_compare_names))
            TAM_TRY(recognize(storage, arena, folder, i, true, &table, error));
    return table ? refuse(folder, "", table, error) : 0;
}

/* Looks for the marks in the folders above `path`, or only announces those stats. */
static int look_above(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                      bool only_expects, const char **table, tamis_error *error)
{
    char *above = tam_storage_resolve(storage, arena, path);

    if (!above)
        return tam_out_of_memory(error);
    /* The path ends in a slash, after the folder itself. */
    if (strrchr(above, '/'))
        *strrchr(above, '/') = '\0';
    /* Two slashes end the scheme of a URI. */
    for (char *slash;
         !*table && (slash = strrchr(above, '/')) && slash > above && slash[-1] != '/';) {
        *slash = '\0';
        for (size_t i = 0; i < TAM_COUNT(marks); i++) {
            if (marks[i].only_in_data && strcmp(slash + 1, "data") != 0)
                continue;
            if (only_expects)
                tam_storage_expect_stat(storage, tam_path_join(arena, above, marks[i].subfolder));
            else
                TAM_TRY(recognize(storage, arena, above, i, false, table, error));
        }
    }
    return 0;
}

int tam_refuse_part_of_table(const struct tam_storage *storage, struct tam_arena *arena,
                             const char *folder, tamis_error *error)
{
    const char *table = NULL;

    if (tam_storage_is_remote(storage))
        TAM_TRY(look_above(storage, arena, folder, true, &table, error));

    const int status = look_above(storage, arena, folder, false, &table, error);

    if (status && !tam_is_fatal(status))
        tam_error_prefix(error, "%s: cannot tell whether it is part of a table", folder);
    return table && !status ? refuse(folder, "part of ", table, error) : status;
}
