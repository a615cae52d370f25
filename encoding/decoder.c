#include "encoding/decoder.h"

int tam_decoder_begin(struct tam_decoder *decoder)
{
    struct tam_buffer *memory;

    TAM_TRY(tam_buffer_new(decoder->pool, sizeof *decoder->scratch, &memory, decoder->error));
    decoder->scratch_owner = &memory->ref;
    decoder->scratch = memory->data;
    return 0;
}

void tam_decoder_end(struct tam_decoder *decoder)
{
    tam_release(decoder->scratch_owner);
    tam_release(decoder->words.owner);
    tam_release(decoder->offsets.owner);
}
