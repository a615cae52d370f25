/* The loop of read.c, which includes this for each READ_BYTES, with a READ_NAME for it. */
static void READ_NAME(const struct job *job)
{
    typedef uint64_t vector __attribute__((vector_size(READ_BYTES), may_alias));

    const vector *at = (const vector *)job->input;
    const size_t part = job->size / sizeof *at / STREAMS;
    vector seen[CHAINS] = {0};

    for (size_t done = 0; done < part; done += STEP) {
        TAM_UNROLL
        for (size_t i = 0; i < CHAINS; i++)
            seen[i] |= at[i / STEP * part + done + i % STEP];
    }
    TAM_UNROLL
    for (size_t i = 1; i < CHAINS; i++)
        seen[0] |= seen[i];
    *(vector *)job->output = seen[0];
}

#undef READ_NAME
#undef READ_BYTES
