// A pack whose windows all lie within the partition is computed without a check per item. The few at either
// end go item by item, and take what lies outside from the halo, or else from the nearest item.
#include "generate/stencil_writer.hpp"

#include "core/concat.hpp"
#include "generate/helper_functions.hpp"

namespace vex::detail {
namespace {

constexpr const char* stencil_source_text = R"(DEVICE $TYPE $NAME_source(const operands* io, long j) {
    const long size = $FRAME.size;
    if (j >= 0 && j < size) return $SOURCE[j];
    if (!$FRAME.has_halo) return $SOURCE[j < 0 ? 0 : size - 1];
    return $HALO[$BEFORE + (j < 0 ? j : j - size)];
}
)";

// A CPU's compiler does not find the vectors in overlapping windows, so they are spelled out for it.
constexpr const char* weighted_sum_text = R"(
DEVICE $TYPE $NAME(const operands* io, index_t i) {
    const long first = (long)i - $BEFORE;
    $TYPE sum = $WEIGHTS[0] * $NAME_source(io, first);
    ROLLED_FOR (long m = 1; m < $WIDTH; ++m) sum += $WEIGHTS[m] * $NAME_source(io, first + m);
    return sum;
}

DEVICE void $NAME_inside(const operands* io, index_t i, $TYPE* results) {
#if ON_HOST && PACK % 8 == 0 && $IS_NUMBER
    typedef $TYPE8 __attribute__((aligned(1))) eight;
    GLOBAL const $TYPE* window = $SOURCE + i - $BEFORE;
    $TYPE8 sums[PACK / 8];
    UNROLLED_FOR (uint w = 0; w < PACK / 8; ++w) sums[w] = $WEIGHTS[0] * ((GLOBAL const eight*)window)[w];
    $FOR (long m = 1; m < $WIDTH; ++m)
        UNROLLED_FOR (uint w = 0; w < PACK / 8; ++w)
            sums[w] += $WEIGHTS[m] * ((GLOBAL const eight*)(window + m))[w];
    UNROLLED_FOR (uint w = 0; w < PACK / 8; ++w) ((eight*)results)[w] = sums[w];
#else
    $WINDOW
    FOR_EACH_IN_PACK(k) results[k] = $WEIGHTS[0] * window[k];
    $FOR (long m = 1; m < $WIDTH; ++m)
        FOR_EACH_IN_PACK(k) results[k] += $WEIGHTS[m] * window[m + k];
#endif
}
)";

constexpr const char* window_function_text = R"(
DEVICE $TYPE $NAME(const operands* io, index_t i) {
    $TYPE window[$WIDTH];
    $FOR (int m = 0; m < $WIDTH; ++m) window[m] = $NAME_source(io, (long)i - $BEFORE + m);
    return $FUNCTION(window + $BEFORE);
}

DEVICE void $NAME_inside(const operands* io, index_t i, $TYPE* results) {
    $WINDOW
    FOR_EACH_IN_PACK(k) results[k] = $FUNCTION(window + $BEFORE + k);
}
)";

// A GPU takes the pack's own items in one wide load, and its cache serves the neighbours.
constexpr const char* window_in_registers = R"($TYPE window[PACK + $WIDTH - 1];
    $FOR (int m = 0; m < PACK + $WIDTH - 1; ++m) window[m] = ($SOURCE + i - $BEFORE)[m];
    const $TYPE_pack own = read_$TYPE_pack($SOURCE + i);
    FOR_EACH_IN_PACK(k) window[$BEFORE + k] = own.item[k];)";

constexpr const char* window_in_memory = "GLOBAL const $TYPE* window = $SOURCE + i - $BEFORE;";

// On a CPU, the variable index keeps the results in memory, where they move as vectors. The distance of the
// prefetch was measured on AMD EPYC cores under PoCL.
constexpr const char* stencil_pack_text = R"(
DEVICE void $NAME_pack(const operands* io, index_t i, $TYPE* results) {
    const long first = (long)i - $BEFORE;
    if (first >= 0 && first + $WIDTH + PACK - 1 <= $FRAME.size) {
#if ON_HOST
        prefetch_bytes($SOURCE + i + 3072 / sizeof($TYPE), PACK * sizeof($TYPE));
#endif
        $NAME_inside(io, i, results);
    } else {
#if ON_HOST
        ROLLED_FOR (uint k = 0; k < PACK; ++k) results[k] = $NAME(io, i + k);
#else
        FOR_EACH_IN_PACK(k) results[k] = $NAME(io, i + k);
#endif
    }
}
)";

} // namespace

std::string stencil_helpers(const stencil_text& stencil) {
    constexpr unsigned widest_unrolled = 64;
    const auto [width, before] = stencil.around;
    const char* results = stencil.function.empty() ? weighted_sum_text : window_function_text;
    const auto operand = [&](std::size_t n) { return concat("io->arg", stencil.first_slot + n); };

    return fill_in(concat(stencil_source_text, results, stencil_pack_text),
                   {{"$WINDOW", width > 0 ? window_in_registers : window_in_memory},
                    {"$TYPE", stencil.type},
                    {"$IS_NUMBER", stencil.is_number ? "1" : "0"},
                    {"$FUNCTION", stencil.function},
                    {"$FOR", width > 0 && width <= widest_unrolled ? "UNROLLED_FOR" : "for"},
                    {"$WIDTH", width > 0 ? concat(width) : "$FRAME.width"},
                    {"$BEFORE", width > 0 ? concat(before) : "$FRAME.before"},
                    {"$SOURCE", operand(0)},
                    {"$HALO", operand(1)},
                    {"$FRAME", operand(2)},
                    {"$WEIGHTS", operand(3)}});
}

} // namespace vex::detail
