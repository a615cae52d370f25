#include "zonemap/columns.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Where a column is, or else the free entry where it belongs. At least half of them are free. */
static struct tam_column_entry *probe(const struct tam_column_table *table,
                                      const struct tam_column *column)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < column->depth; i++)
        hash = XXH64(column->steps[i]->name, strlen(column->steps[i]->name), hash);
    for (;; hash++) {
        struct tam_column_entry *entry = &table->entries[hash & (table->capacity - 1)];

        if (!entry->column.depth || tam_column_has_same_names(&entry->column, column))
            return entry;
    }
}

const struct tam_column_entry *tam_column_table_find(const struct tam_column_table *table,
                                                     const struct tam_column *column)
{
    const struct tam_column_entry *entry = table->count ? probe(table, column) : NULL;

    return entry && entry->column.depth ? entry : NULL;
}

static int grow(struct tam_arena *arena, struct tam_column_table *table, tamis_error *error)
{
    struct tam_column_table larger = {.count = table->count,
                                      .capacity = TAM_MAX(2 * table->capacity, 4)};

    if (!(larger.entries = tam_arena_alloc(arena, larger.capacity, sizeof *larger.entries)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].column.depth)
            *probe(&larger, &table->entries[i].column) = table->entries[i];
    *table = larger;
    return 0;
}

int tam_column_table_add(struct tam_arena *arena, struct tam_column_table *table,
                         struct tam_column column, size_t number, tamis_error *error)
{
    if (2 * table->count == table->capacity)
        TAM_TRY(grow(arena, table, error));

    struct tam_column_entry *entry = probe(table, &column);

    if (!entry->column.depth) {
        *entry = (struct tam_column_entry){column, number};
        table->count++;
    }
    return 0;
}
