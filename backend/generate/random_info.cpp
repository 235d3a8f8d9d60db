// The body of each function is a kernel file, after the types and constants that the file needs.
#include <vexil/compiled/generate/random_info.hpp>

#include "base/text.hpp"
#include "generate/kernel_files.hpp"

#include <vexil/types.hpp>

namespace vex::detail {
namespace {

const char* name_of(random_method method) {
    return method == random_method::philox ? "philox" : "threefry";
}

type_ref unsigned_type(std::size_t bytes) {
    return make_scalar_type(type_kind::unsigned_integer, bytes);
}

std::string body_for(const generator_shape& shape, const std::string& declarations, std::string_view file) {
    return formatted(
        "typedef {} word_t;\nenum {{ word_count = {}, key_count = {}, round_count = {} }};\n{}{}",
        unsigned_type(shape.word_bytes)->name, shape.words, shape.key_words(), shape.rounds, declarations,
        includer(file_variant::portable).include(file));
}

function_ref make_distribution(std::string_view name, const generator_shape& shape, const type_ref& result) {
    const type_info& lane = result->component ? *result->component : *result;
    const std::string declarations = formatted("typedef {} drawn_t;\ntypedef {} lane_t;\ntypedef {} "
                                               "lane_bits_t;\nenum {{ lane_count = {}, is_real = {} }};\n",
                                               result->name, lane.name, unsigned_type(lane.size)->name,
                                               result->lane_count(), lane.kind == type_kind::real ? 1 : 0);
    return make_function(
        {.name = formatted("{}_{}_{}", name, result->name, name_of(shape.method)),
         .result = result,
         .parameters = {{type_of<std::uint64_t>(), "index"}, {type_of<std::uint64_t>(), "seed"}},
         .body = body_for(shape, declarations, formatted("thread/{}.cl", name)),
         .dependencies = {{"scramble_counter", make_generator(shape)}},
         .widens_with_zeros = shape.word_bytes == 4});
}

} // namespace

function_ref make_generator(const generator_shape& shape) {
    const type_ref word = unsigned_type(shape.word_bytes);
    const char* method = name_of(shape.method);
    return make_function(
        {.name = formatted("{}_{}_{}_{}", method, word->name, shape.words, shape.rounds),
         .result = type_of<void>(),
         .parameters = {{make_pointer_type(word, address_space::registers, constness::writable), "counter"},
                        {make_pointer_type(word, address_space::registers, constness::read_only), "key"}},
         .body = body_for(shape, "", formatted("thread/{}.cl", method))});
}

function_ref make_uniform_random(random_method method, const type_ref& result) {
    const std::size_t word_bytes = result->size < 32 ? 4 : 8;
    const std::size_t words = result->size <= 8 ? 2 : 4;
    return make_distribution("random_uniform", {method, word_bytes, words, usual_rounds(method)}, result);
}

// Each counter gives two uniform numbers.
function_ref make_normal_random(random_method method, const type_ref& result) {
    const std::size_t lane_bytes = result->size / result->lane_count();
    return make_distribution("random_normal", {method, 4, 2 * lane_bytes / 4, usual_rounds(method)}, result);
}

} // namespace vex::detail
