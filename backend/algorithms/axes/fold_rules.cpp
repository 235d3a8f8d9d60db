// The folds that `reduce` knows by name.
#include "algorithms/axes/fold_rules.hpp"

#include "base/build_cache.hpp"
#include "base/text.hpp"

#include <vexil/types.hpp>

#include <limits>

namespace vex::detail {
namespace {

function_ref fold_step(std::string name, const type_ref& result,
                       std::vector<function_info::parameter> parameters, std::string body,
                       operator_facts facts = {}) {
    return make_function({.name = std::move(name),
                          .result = result,
                          .parameters = std::move(parameters),
                          .body = std::move(body),
                          .types = {{"result_t", result}},
                          .facts = facts});
}

template <class T>
std::vector<std::byte> bytes_of_number(T number) {
    const auto bytes = std::as_bytes(std::span(&number, 1));
    return {bytes.begin(), bytes.end()};
}

/// A NaN in each of its numbers.
std::vector<std::byte> not_a_number(const type_info& type) {
    const auto one = (type.component ? *type.component : type).size == sizeof(float)
                         ? bytes_of_number(std::numeric_limits<float>::quiet_NaN())
                         : bytes_of_number(std::numeric_limits<double>::quiet_NaN());
    std::vector<std::byte> all;
    while (all.size() < type.size)
        all.insert(all.end(), one.begin(), one.end());
    return all;
}

/// The highest finite number, or the lowest.
std::vector<std::byte> limit_of(const type_info& type, bool is_highest) {
    if (type.kind == type_kind::real)
        return type.size == sizeof(float)
                   ? bytes_of_number(std::numeric_limits<float>::max() * (is_highest ? 1.0F : -1.0F))
                   : bytes_of_number(std::numeric_limits<double>::max() * (is_highest ? 1 : -1));
    std::vector<std::byte> bytes(type.size, is_highest ? std::byte{0xff} : std::byte{0});
    if (type.kind == type_kind::signed_integer) bytes.back() ^= std::byte{0x80};
    return bytes;
}

fold_rule mean_rule(const type_ref& type) {
    const std::string body = type->is_complex() ? "total.x /= count; total.y /= count; return total;"
                                                : formatted("return total / ({})count;",
                                                            (type->component ? type->component : type)->name);
    return {.kind = fold_kind::mean,
            .result = type,
            .accumulator = type,
            .op = make_operator(standard_operator::sum, type),
            .finish =
                fold_step("mean_of", type, {{type, "total"}, {type_of<std::uint64_t>(), "count"}}, body),
            .identity = not_a_number(*type)};
}

// Chan, Golub and LeVeque's update loses no digits to a large mean. In a thread's tree of fresh items the
// counts are constants, so the compiler drops nearly all of its divisions.
fold_rule variance_rule(const type_ref& type) {
    const type_ref moments =
        make_plain_record("vex_moments_" + type->name, {{"count", type}, {"mean", type}, {"squares", type}});
    constexpr const char* merge = R"(result_t both;
    both.count = a.count + b.count;
    both.mean = a.mean + (b.mean - a.mean) * (b.count / both.count);
    both.squares = a.squares + b.squares + (b.mean - a.mean) * (b.mean - a.mean) * (a.count * (b.count / both.count));
    return both;)";
    return {
        .kind = fold_kind::variance,
        .result = type,
        .accumulator = moments,
        .op =
            fold_step("merge_moments", moments, {{moments, "a"}, {moments, "b"}}, merge, {.commutes = true}),
        .absorb =
            fold_step("moments_of", moments, {{type, "item"}},
                      "result_t one; one.count = 1; one.mean = item; one.squares = item - item; return one;"),
        .finish = fold_step("variance_of", type, {{moments, "total"}}, "return total.squares / total.count;"),
        .identity = not_a_number(*type)};
}

// The operator has no branches, so that a CPU can apply it to whole vectors.
fold_rule place_rule(fold_kind kind, const type_ref& type, const type_ref& index) {
    const type_ref found = make_plain_record(formatted("vex_{}_at_{}", type->name, index->name),
                                             {{"item", type}, {"place", index}});
    const std::string pick =
        formatted(R"(const bool a_wins = (a.item {0} b.item) | ((b.item != b.item) & (a.item == a.item));
    const bool b_wins = (b.item {0} a.item) | ((a.item != a.item) & (b.item == b.item));
    const bool takes_b = b_wins | (!a_wins & (b.place < a.place));
    a.item = takes_b ? b.item : a.item;
    a.place = takes_b ? b.place : a.place;
    return a;)",
                  kind == fold_kind::least_place ? "<" : ">");
    return {.kind = kind,
            .result = type_of<std::size_t>(),
            .accumulator = found,
            .op = fold_step("pick_place", found, {{found, "a"}, {found, "b"}}, pick, {.commutes = true}),
            .absorb = fold_step("item_at", found, {{type, "item"}, {index, "place"}},
                                "result_t one; one.item = item; one.place = place; return one;"),
            .finish =
                fold_step("place_of", type_of<std::size_t>(), {{found, "total"}}, "return total.place;")};
}

fold_rule describe_fold(fold_kind kind, const type_ref& type, const type_ref& index) {
    switch (kind) {
    case fold_kind::sum:
        return {kind,
                type,
                type,
                make_operator(standard_operator::sum, type),
                {},
                {},
                std::vector<std::byte>(type->size)};
    case fold_kind::minimum:
        return {
            kind, type, type, make_operator(standard_operator::minimum, type), {}, {}, limit_of(*type, true)};
    case fold_kind::maximum:
        return {kind,
                type,
                type,
                make_operator(standard_operator::maximum, type),
                {},
                {},
                limit_of(*type, false)};
    case fold_kind::mean: return mean_rule(type);
    case fold_kind::variance: return variance_rule(type);
    default: return place_rule(kind, type, index);
    }
}

} // namespace

fold_rule standard_fold(fold_kind kind, const type_ref& type, std::size_t length) {
    const type_ref& index = length <= std::numeric_limits<std::uint32_t>::max() ? type_of<std::uint32_t>()
                                                                                : type_of<std::uint64_t>();
    return *memoised([&] { return std::make_shared<const fold_rule>(describe_fold(kind, type, index)); },
                     static_cast<unsigned>(kind), type->id, index->id);
}

fold_rule under_exact_rule(fold_rule fold, const exact_rule& exact) {
    return {fold.kind,      fold.result,   exact.accumulator(),     exact.add(),
            exact.absorb(), exact.round(), std::move(fold.identity)};
}

} // namespace vex::detail
