#include "functions/case.h"

#include <utf8proc.h>

#include "base/error.h"
#include "base/utf8.h"
#include "functions/rows.h"

/* Returns the size of the result. It is at most twice that of the text, as a character that is not
 * ASCII takes 2 to 4 bytes. */
static size_t change_text(uint8_t *out, tamis_string text, bool to_upper)
{
    const uint8_t *in = (const uint8_t *)text.data, first = to_upper ? 'a' : 'A';
    size_t size = 0;

    for (size_t i = 0; i < text.size;) {
        uint32_t code_point;
        const size_t length =
            in[i] < 0x80 ? 0 : tam_utf8_decode(in + i, text.size - i, &code_point);

        if (length) {
            const utf8proc_int32_t from = (utf8proc_int32_t)code_point;
            const utf8proc_int32_t to = to_upper ? utf8proc_toupper(from) : utf8proc_tolower(from);

            size += tam_utf8_encode(out + size, (uint32_t)to);
            i += length;
        } else {
            out[size++] = (uint8_t)(in[i] - first) < 26 ? in[i] ^ 0x20 : in[i];
            i++;
        }
    }
    return size;
}

static int change_rows(tamis_call *call, bool to_upper, tamis_error *error)
{
    const tamis_string *texts = call->arguments[0].strings;
    size_t total = 0;

    for (size_t row = 0; (row = tam_call_next_row(call, row)) < call->n_rows; row++)
        total += texts[row].size;

    uint8_t *out = call->allocate(call, 2 * total + 1);

    if (!out)
        return tam_out_of_memory(error);
    for (size_t row = 0; (row = tam_call_next_row(call, row)) < call->n_rows; row++) {
        const size_t size = change_text(out, texts[row], to_upper);

        call->strings[row] = (tamis_string){(const char *)out, size};
        out += size;
    }
    return 0;
}

int tam_unicode_lower(void *state, tamis_call *call, tamis_error *error)
{
    (void)state;
    return change_rows(call, false, error);
}

int tam_unicode_upper(void *state, tamis_call *call, tamis_error *error)
{
    (void)state;
    return change_rows(call, true, error);
}
