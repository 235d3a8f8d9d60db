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

constexpr const char* weighted_window_text = R"(
DEVICE $TYPE $NAME_result(const operands* io, const $TYPE* window) {
    $TYPE sum = $WEIGHTS[0] * window[0];
    UNROLLED_FOR (int m = 1; m < $WIDTH; ++m) sum += $WEIGHTS[m] * window[m];
    return sum;
}
)";

constexpr const char* function_window_text = R"(
DEVICE $TYPE $NAME_result(const operands* io, const $TYPE* window) {
    return $FUNCTION(window + $BEFORE);
}
)";

// A GPU takes the pack's own items in one wide load, and its cache serves the neighbours.
constexpr const char* known_width_text = R"(
DEVICE $TYPE $NAME(const operands* io, index_t i) {
    $TYPE window[$WIDTH];
    $FOR (int m = 0; m < $WIDTH; ++m) window[m] = $NAME_source(io, (long)i - $BEFORE + m);
    return $NAME_result(io, window);
}

DEVICE void $NAME_inside(const operands* io, index_t i, $TYPE* results) {
    GLOBAL const $TYPE* first = $SOURCE + i - $BEFORE;
    $TYPE window[PACK + $WIDTH - 1];
    $FOR (int m = 0; m < PACK + $WIDTH - 1; ++m) window[m] = first[m];
#if !ON_HOST
    const $TYPE_pack own = read_$TYPE_pack($SOURCE + i);
    FOR_EACH_IN_PACK(k) window[$BEFORE + k] = own.item[k];
#endif
    FOR_EACH_IN_PACK(k) results[k] = $NAME_result(io, window + k);
}
)";

constexpr const char* any_width_text = R"(
DEVICE $TYPE $NAME(const operands* io, index_t i) {
    const long first = (long)i - $BEFORE;
    $TYPE sum = $WEIGHTS[0] * $NAME_source(io, first);
    ROLLED_FOR (long m = 1; m < $WIDTH; ++m) sum += $WEIGHTS[m] * $NAME_source(io, first + m);
    return sum;
}

DEVICE void $NAME_inside(const operands* io, index_t i, $TYPE* results) {
    GLOBAL const $TYPE* first = $SOURCE + i - $BEFORE;
    FOR_EACH_IN_PACK(k) results[k] = $WEIGHTS[0] * first[k];
    for (long m = 1; m < $WIDTH; ++m)
        FOR_EACH_IN_PACK(k) results[k] += $WEIGHTS[m] * first[m + k];
}
)";

// Results are shifted in, because a variable index would move them from registers to memory.
constexpr const char* stencil_pack_text = R"(
DEVICE void $NAME_pack(const operands* io, index_t i, $TYPE* results) {
    const long first = (long)i - $BEFORE;
    if (first >= 0 && first + $WIDTH + PACK - 1 <= $FRAME.size) {
        $NAME_inside(io, i, results);
    } else {
        ROLLED_FOR (uint next = 0; next < PACK; ++next) {
            UNROLLED_FOR (uint k = 1; k < PACK; ++k) results[k - 1] = results[k];
            results[PACK - 1] = $NAME(io, i + next);
        }
    }
}
)";

} // namespace

std::string stencil_helpers(const stencil_text& stencil) {
    constexpr unsigned widest_unrolled = 64;
    const auto [width, before] = stencil.around;
    const char* result = stencil.function.empty() ? weighted_window_text : function_window_text;
    const std::string items = width > 0 ? concat(result, known_width_text) : any_width_text;
    const auto operand = [&](std::size_t n) { return concat("io->arg", stencil.first_slot + n); };

    return fill_in(concat(stencil_source_text, items, stencil_pack_text),
                   {{"$TYPE", stencil.type},
                    {"$FUNCTION", stencil.function},
                    {"$FOR", width <= widest_unrolled ? "UNROLLED_FOR" : "for"},
                    {"$WIDTH", width > 0 ? concat(width) : "$FRAME.width"},
                    {"$BEFORE", width > 0 ? concat(before) : "$FRAME.before"},
                    {"$SOURCE", operand(0)},
                    {"$HALO", operand(1)},
                    {"$FRAME", operand(2)},
                    {"$WEIGHTS", operand(3)}});
}

} // namespace vex::detail
