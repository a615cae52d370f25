/* The loop of read.c, which includes this for each READ_BYTES, with a READ_NAME for it. It reads in
 * one, two or four streams, or in one with prefetching. */
static void READ_NAME(const struct job *job, size_t way)
{
    typedef uint64_t vector __attribute__((vector_size(READ_BYTES), may_alias));

    vector seen[CHAINS] = {0};

    /* Unrolled, so that each way has a loop of its own. */
    TAM_UNROLL
    for (size_t each = 0; each < PLAIN_READS; each++) {
        const bool prefetches = each == 3;
        const size_t streams = prefetches ? 1 : (size_t)1 << each, step = CHAINS / streams;
        const size_t part = job->size / sizeof(vector) / streams;
        const vector *at = (const vector *)job->input;

        for (size_t done = 0; each == way && done < part; done += step) {
            TAM_UNROLL
            for (size_t i = 0; i < CHAINS; i++) {
                if (prefetches && i * sizeof *at % 64 == 0)
                    __builtin_prefetch((const uint8_t *)(at + done + i) + PREFETCH_BYTES);
                seen[i] |= at[i / step * part + done + i % step];
            }
        }
    }
    TAM_UNROLL
    for (size_t i = 1; i < CHAINS; i++)
        seen[0] |= seen[i];
    *(vector *)job->output = seen[0];
}

#undef READ_NAME
#undef READ_BYTES
