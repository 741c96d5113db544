// How tiles that stay on the chip pass their rows' state to each other. Each word of 64 bits has half of data
// and half of a stamp, and so says itself when it has arrived. A flag would need a fence before it and a load
// after it, which are two more waits for the memory in each stage.
#ifndef SINEW_CUDA_MAIL_CUH
#define SINEW_CUDA_MAIL_CUH

#include "team.cuh"

#include "kernels/core/view.h"

namespace {

// Of two words each.
constexpr int LETTERS = sizeof(OwnState) / (2 * sizeof(uint32_t));
static_assert(2 * LETTERS * sizeof(ulonglong2) == MAIL_REALS * sizeof(real));

// Stamps take turns in two places. A row's reader has read one before the row gets what it needs for the next
// but one, since springs join tiles both ways.
SHARED ulonglong2 *letter_at(View view, void *mail, int row, int stamp, int k) {
    return static_cast<ulonglong2 *>(mail) + ((stamp % 2 * LETTERS + k) * view.batch->rows + row);
}

SHARED void post(View view, void *mail, int row, int stamp, const OwnState &state) {
    uint32_t halves[2 * LETTERS];
    memcpy(halves, &state, sizeof halves);
    uint64_t high = static_cast<uint64_t>(stamp) << 32;
    UNROLLED
    for (int k = 0; k < LETTERS; k++)
        asm volatile(
            "st.relaxed.gpu.global.v2.b64 [%0], {%1, %2};" ::"l"(letter_at(view, mail, row, stamp, k)),
            "l"(high | halves[2 * k]), "l"(high | halves[2 * k + 1]));
}

SHARED OwnState collect(View view, void *mail, int row, int stamp) {
    uint32_t halves[2 * LETTERS];
    for (uint32_t stale = 1; stale;) {
        uint64_t words[2 * LETTERS];
        UNROLLED
        for (int k = 0; k < LETTERS; k++)
            asm volatile("ld.relaxed.gpu.global.v2.b64 {%0, %1}, [%2];"
                         : "=l"(words[2 * k]), "=l"(words[2 * k + 1])
                         : "l"(letter_at(view, mail, row, stamp, k)));
        stale = 0;
        UNROLLED
        for (int k = 0; k < 2 * LETTERS; k++) {
            stale |= static_cast<uint32_t>(words[k] >> 32) ^ stamp;
            halves[k] = static_cast<uint32_t>(words[k]);
        }
    }
    OwnState state;
    memcpy(&state, halves, sizeof state);
    return state;
}

// No stage has a stamp of 0. The team must then wait for all.
SHARED void clear_mail(View view, void *mail, int row) {
    for (int k = 0; k < 2 * LETTERS; k++)
        *letter_at(view, mail, row, 0, k) = {0, 0};
}

} // namespace

#endif
