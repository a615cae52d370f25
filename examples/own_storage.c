/* Counts the rows that pass a filter in files that Tamis reads through an engine's own storage:
 *
 *     own_storage FOLDER vault://orders "quantity < 24"
 *
 * A real one would call an object store. Here, `vault://` stands for the local FOLDER. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <tamis/formats.h>
#include <tamis/tamis.h>

#define SCHEME "vault://"

/* Tamis puts the path in front of the message. */
static int fail(int status, tamis_error *error)
{
    snprintf(error->message, sizeof error->message, "%s", strerror(status));
    return status;
}

/* Tamis also asks for paths beside the source's, such as those of zonemaps. */
static int locate(const char *root, const char *path, char local[PATH_MAX], tamis_error *error)
{
    if (strncmp(path, SCHEME, strlen(SCHEME)) != 0)
        return fail(ENOENT, error);
    if (snprintf(local, PATH_MAX, "%s/%s", root, path + strlen(SCHEME)) >= PATH_MAX)
        return fail(ENAMETOOLONG, error);
    return 0;
}

static void describe(const struct stat *facts, tamis_file_info *info)
{
    info->is_folder = S_ISDIR(facts->st_mode);
    info->bytes = (uint64_t)facts->st_size;
    info->modified = (int64_t)facts->st_mtim.tv_sec * 1000000000 + facts->st_mtim.tv_nsec;
}

static int stat_path(void *root, const char *path, tamis_file_info *info, tamis_error *error)
{
    char local[PATH_MAX];
    struct stat facts;
    const int status = locate(root, path, local, error);

    if (status)
        return status;
    if (stat(local, &facts))
        return fail(errno == ENOTDIR ? ENOENT : errno, error);
    describe(&facts, info);
    return 0;
}

static int add_entries(DIR *folder, tamis_file_list *list, tamis_error *error)
{
    int status = 0;

    while (!status) {
        errno = 0;

        const struct dirent *entry = readdir(folder);
        tamis_file_info info = {.size = sizeof info};
        struct stat facts;

        if (!entry)
            return errno ? fail(errno, error) : 0;
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;
        if (fstatat(dirfd(folder), entry->d_name, &facts, 0))
            return fail(errno, error);
        describe(&facts, &info);
        status = tamis_file_list_add(list, entry->d_name, &info, error);
    }
    return status;
}

/* It may ignore `recursive`. Tamis then asks for each folder below in turn. */
static int list_folder(void *root, const char *path, bool recursive, tamis_file_list *list,
                       tamis_error *error)
{
    char local[PATH_MAX];
    int status = locate(root, path, local, error);
    DIR *folder = status ? NULL : opendir(local);

    (void)recursive;
    if (!folder)
        return status ? status : fail(errno, error);
    status = add_entries(folder, list, error);
    closedir(folder);
    return status;
}

/* It may ignore `version`. Tamis then checks with stat_path() that the file has not changed. */
static int read_range(void *root, const char *path, const tamis_file_info *version, uint64_t start,
                      size_t *size, void *out, tamis_error *error)
{
    char local[PATH_MAX];
    int status = locate(root, path, local, error);
    FILE *file = status ? NULL : fopen(local, "rb");

    (void)version;
    if (!file)
        return status ? status : fail(errno, error);
    if (fseeko(file, (off_t)start, SEEK_SET) || (*size = fread(out, 1, *size, file), ferror(file)))
        status = fail(errno, error);
    (void)fclose(file);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "usage: own_storage FOLDER " SCHEME "PATH WHERE\n");
        return 2;
    }

    const tamis_storage_callbacks calls = {
        .size = sizeof calls, .stat = stat_path, .list = list_folder, .read = read_range};
    /* The catalog has lower(), ILIKE, regular expressions and named time zones. */
    const tamis_session session = {.size = sizeof session, .catalog = tamis_standard_catalog()};
    const tamis_scan_options query = {.size = sizeof query, .where = argv[3], .session = &session};
    tamis_open_options open = {.size = sizeof open};
    tamis_source *source = NULL;
    tamis_scan *scan = NULL;
    tamis_error error;
    int64_t count;
    const int failed = tamis_storage_new(&calls, argv[1], &open.storage, &error) ||
                       tamis_source_open(argv[2], &open, &source, &error) ||
                       tamis_scan_new(source, &query, &scan, &error) ||
                       tamis_scan_count(scan, &count, &error);

    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%" PRId64 " rows\n", count);
    tamis_scan_free(scan);
    tamis_source_free(source);
    tamis_storage_free(open.storage);
    return failed;
}
