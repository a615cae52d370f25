#include "bench/highway/rivals.h"

#include <cstring>
#include <limits>

/* Highway includes this file once for each target. */
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS HWY_SSSE3 /* no tier is its peer */
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/highway/rivals.cc"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rivals
{
namespace HWY_NAMESPACE
{

namespace hn = hwy::HWY_NAMESPACE;

template <typename T> using Tag = hn::CappedTag<T, 64 / sizeof(T)>;

/* Mask bits are stored and loaded by whole bytes, so fewer than 8 lanes go through a spare one. */
template <class D, class Test> HWY_INLINE void store_tests(D d, const call &c, Test test)
{
    const auto *values = static_cast<const hn::TFromD<D> *>(c.values);
    auto *HWY_RESTRICT out = static_cast<uint8_t *>(c.out);
    const size_t lanes = hn::Lanes(d);

    for (size_t row = 0, n = c.n; row < n; row += 64) {
        uint64_t word = 0;

#pragma unroll
        for (size_t i = 0; i < 64; i += lanes) {
            uint8_t spare[8];

            hn::StoreMaskBits(d, test(hn::Load(d, values + row + i)),
                              lanes < 8 ? spare : out + (row + i) / 8);
            if (lanes < 8)
                word |= uint64_t{spare[0]} << i;
        }
        if (lanes < 8)
            memcpy(out + row / 8, &word, 8);
    }
}

template <class D> HWY_INLINE hn::Mask<D> load_mask(D d, const uint64_t *word, size_t first)
{
    const uint64_t bits = *word >> first;

    return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t *>(&bits));
}

/* One add and one signed compare, as in Tamis. The range must not hold every value. */
template <typename T> size_t range_integers(const call &c)
{
    using U = hwy::MakeUnsigned<T>;
    const Tag<T> d;
    const U lo = *static_cast<const U *>(c.lo), hi = *static_cast<const U *>(c.hi);
    const U sign = static_cast<U>(std::numeric_limits<T>::min());
    const auto bias = hn::Set(d, static_cast<T>(sign - lo));
    const auto end = hn::Set(d, static_cast<T>(sign + (hi - lo) + 1));

    store_tests(d, c, [&](hn::Vec<Tag<T>> x) HWY_ATTR { return hn::Lt(hn::Add(x, bias), end); });
    return c.n / 8;
}

template <typename T> size_t range_floats(const call &c)
{
    const Tag<T> d;
    const auto lo = hn::Set(d, *static_cast<const T *>(c.lo));
    const auto hi = hn::Set(d, *static_cast<const T *>(c.hi));

    store_tests(d, c,
                [&](hn::Vec<Tag<T>> x) HWY_ATTR { return hn::And(hn::Ge(x, lo), hn::Le(x, hi)); });
    return c.n / 8;
}

/* Four chains each way. Unlike Tamis, it counts neither nulls nor NaNs. */
template <typename T, bool nullable> size_t minmax(const call &c)
{
    const Tag<T> d;
    using V = hn::Vec<Tag<T>>;
    const auto *values = static_cast<const T *>(c.values);
    const size_t lanes = hn::Lanes(d);
    size_t first = 0;

    while (nullable && !(c.mask[first / 64] >> first % 64 & 1))
        first++;

    const V filler = hn::Set(d, values[first]);
    V lo0 = filler, lo1 = filler, lo2 = filler, lo3 = filler;
    V hi0 = filler, hi1 = filler, hi2 = filler, hi3 = filler;
    const auto fold = [&](V &lo, V &hi, size_t row, size_t i) HWY_ATTR {
        V x = hn::Load(d, values + row + i);

        if (nullable)
            x = hn::IfThenElse(load_mask(d, c.mask + row / 64, i), x, filler);
        lo = hn::Min(lo, x);
        hi = hn::Max(hi, x);
    };

    for (size_t row = 0; row < c.n; row += 64) {
#pragma unroll 4
        for (size_t i = 0; i < 64; i += 4 * lanes) {
            fold(lo0, hi0, row, i);
            fold(lo1, hi1, row, i + lanes);
            fold(lo2, hi2, row, i + 2 * lanes);
            fold(lo3, hi3, row, i + 3 * lanes);
        }
    }

    T *out = static_cast<T *>(c.out);

    out[0] = hn::GetLane(hn::MinOfLanes(d, hn::Min(hn::Min(lo0, lo1), hn::Min(lo2, lo3))));
    out[1] = hn::GetLane(hn::MaxOfLanes(d, hn::Max(hn::Max(hi0, hi1), hn::Max(hi2, hi3))));
    return 2 * sizeof(T);
}

/* Of the values, or else of the row numbers. Empty words are skipped. */
template <typename T, bool numbers> size_t compress(const call &c)
{
    const Tag<T> d;
    const auto *values = static_cast<const T *>(c.values);
    const uint64_t *mask = c.mask;
    T *HWY_RESTRICT out = static_cast<T *>(c.out);
    const size_t lanes = hn::Lanes(d);
    size_t kept = 0;

    for (size_t row = 0, n = c.n; row < n; row += 64) {
        const uint64_t word = mask[row / 64];
        auto rows = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<T>(row)));

        if (!word)
            continue;
#pragma unroll
        for (size_t i = 0; i < 64; i += lanes) {
            const uint64_t bits = word >> i;

            kept += hn::CompressBitsStore(numbers ? rows : hn::Load(d, values + row + i),
                                          reinterpret_cast<const uint8_t *>(&bits), d, out + kept);
            rows = hn::Add(rows, hn::Set(d, static_cast<T>(lanes)));
        }
    }
    return kept * sizeof(T);
}

static size_t count(const call &c)
{
    const Tag<uint64_t> d;
    const auto *words = static_cast<const uint64_t *>(c.values);
    auto sums = hn::Zero(d);

#pragma unroll 4
    for (size_t w = 0; w < c.n / 64; w += hn::Lanes(d))
        sums = hn::Add(sums, hn::PopulationCount(hn::Load(d, words + w)));
    *static_cast<uint64_t *>(c.out) = hn::GetLane(hn::SumOfLanes(d, sums));
    return 8;
}

/* Stores 16 MiB or more past the caches, as Tamis does. */
template <class D, class Convert>
HWY_INLINE size_t store_floats(D d, const call &c, Convert convert)
{
    auto *HWY_RESTRICT out = static_cast<float *>(c.out);
    const size_t n = c.n, size = n * sizeof *out;

    if (size >= 16 << 20) {
        for (size_t i = 0; i < n; i += hn::Lanes(d))
            hn::Stream(convert(i), d, out + i);
        hwy::FlushStream();
    } else {
#pragma unroll 4
        for (size_t i = 0; i < n; i += hn::Lanes(d))
            hn::Store(convert(i), d, out + i);
    }
    return size;
}

template <typename T> size_t promote(const call &c)
{
    const Tag<float> d;
    const hn::Rebind<T, Tag<float>> from;
    const auto *in = static_cast<const T *>(c.values);

    return store_floats(
        d, c, [&](size_t i) HWY_ATTR { return hn::PromoteTo(d, hn::Load(from, in + i)); });
}

static size_t demote(const call &c)
{
    const Tag<double> from;
    const hn::Rebind<float, Tag<double>> d;
    const auto *in = static_cast<const double *>(c.values);

    return store_floats(d, c,
                        [&](size_t i) HWY_ATTR { return hn::DemoteTo(d, hn::Load(from, in + i)); });
}

template <typename T> size_t run_integers(const call &c)
{
    return c.operation == RANGE ? range_integers<T>(c) : compress<hwy::MakeUnsigned<T>, false>(c);
}

template <typename T> size_t run_wide_integers(const call &c)
{
    if (c.operation != MINMAX)
        return run_integers<T>(c);
    return c.mask ? minmax<T, true>(c) : minmax<T, false>(c);
}

template <typename T> size_t run_floats(const call &c)
{
    return c.operation == RANGE ? range_floats<T>(c) : minmax<T, false>(c);
}

static size_t run(const call &c)
{
    switch (c.operation) {
    case INDICES:
        return compress<uint32_t, true>(c);
    case COUNT:
        return count(c);
    case BFLOAT16_TO_FLOAT32:
        return promote<hwy::bfloat16_t>(c);
    case TO_FLOAT32:
        return c.type == TAMIS_NUMBER_FLOAT16 ? promote<hwy::float16_t>(c) : demote(c);
    default:
        break;
    }
    switch (c.type) {
    case TAMIS_NUMBER_INT8:
        return run_integers<int8_t>(c);
    case TAMIS_NUMBER_INT16:
        return run_integers<int16_t>(c);
    case TAMIS_NUMBER_INT32:
        return run_wide_integers<int32_t>(c);
    case TAMIS_NUMBER_INT64:
        return run_wide_integers<int64_t>(c);
    case TAMIS_NUMBER_FLOAT32:
        return run_floats<float>(c);
    default:
        return run_floats<double>(c);
    }
}

} // namespace HWY_NAMESPACE
} // namespace rivals
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rivals
{

HWY_EXPORT(run);

static size_t dispatch(const call &c)
{
    return HWY_DYNAMIC_DISPATCH(run)(c);
}

} // namespace rivals

size_t rival_run(const struct call *call)
{
    return rivals::dispatch(*call);
}

void rival_cap(tamis_isa isa)
{
    const int64_t best = isa == TAMIS_ISA_SCALAR     ? HWY_EMU128
                         : isa == TAMIS_ISA_PORTABLE ? HWY_SSE4
                         : isa == TAMIS_ISA_AVX2     ? HWY_AVX2
                                                     : 1;

    hwy::DisableTargets(best - 1); /* better targets have lower bits */
}
#endif
