/* Usage: filter_file SOURCE WHERE. Prints the rows that pass, as JSON lines. */
#include <stdio.h>

#include <tamis/formats.h>
#include <tamis/tamis.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;

    const tamis_scan_options query = {.size = sizeof query, .where = argv[2]};
    const tamis_write_options output = {.size = sizeof output, .format = TAMIS_OUTPUT_JSONL};
    tamis_source *source = NULL;
    tamis_scan *scan = NULL;
    struct ArrowArrayStream rows;
    tamis_error error;
    const int failed = tamis_source_open(argv[1], NULL, &source, &error) ||
                       tamis_scan_new(source, &query, &scan, &error) ||
                       tamis_scan_stream(scan, &rows, &error) ||
                       tamis_write_fd(&rows, 1, "standard output", &output, &error);

    if (failed)
        fprintf(stderr, "%s\n", error.message);
    tamis_scan_free(scan);
    tamis_source_free(source);
    return failed;
}
