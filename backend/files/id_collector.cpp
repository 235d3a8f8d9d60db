#include "files/id_collector.hpp"

#include "files/id_union.hpp"
#include "files/words.hpp"

namespace vex::detail {
namespace {

constexpr std::string_view names_advice = ". If the ids are names, say so with --names";

bool spells_integer(std::string_view id) {
    return is_all_digits(id) || integer_id::parse(id);
}

} // namespace

id_collector::id_collector(const read_options& options, place file, rank_group& ranks)
    : kind_(options.names ? id_kind::names : id_kind::undecided), file_(file), ranks_(ranks),
      names_(name_order::by_bytes, file) {}

void id_collector::add_edge(std::string_view source, std::string_view target, const place& where) {
    expect_like(source, target, where);
    add(sources, source, where);
    add(targets, target, where);
}

void id_collector::add_vertex(std::string_view id, const place& where) {
    expect_like(id, id, where);
    add(listed, id, where);
}

void id_collector::decide(std::string_view first, std::string_view second, const place& where) {
    const std::string_view witness = spells_integer(first) ? second : first;
    kind_ = spells_integer(witness) ? id_kind::integers : id_kind::names;
    if (kind_ == id_kind::names) lone_name_ = lone_name{std::string(witness), where};
}

void id_collector::add(role column, std::string_view id, const place& where) {
    if (id.empty()) where.fail("a vertex id is empty");
    if (kind_ == id_kind::integers && add_integer(column, id, where)) return;

    if (kind_ != id_kind::names && !is_all_digits(id))
        where.fail("the id {} is not an integer like those before it{}", excerpt(id), names_advice);
    if (kind_ == id_kind::integers) turn_to_numerals(where);
    if (lone_name_ && lone_name_->where.line != where.line) {
        lone_name_->precedes_integers = true;
        if (!spells_integer(id)) lone_name_.reset();
    }
    names_.add(id, columns_[column], where);
}

bool id_collector::add_integer(role column, std::string_view id, const place& where) {
    if (id.front() == '0' && id.size() > 1 && is_all_digits(id)) return false;
    const std::optional<integer_id> value = integer_id::parse(id);
    if (!value) return false;

    if (value->bits >> 63 != 0) {
        (value->is_negative ? has_negative_ : has_top_bit_) = true;
        require_one_signedness(id, where);
    }
    columns_[column].push_back(value->bits);
    return true;
}

void id_collector::turn_to_numerals(const place& where) {
    if (has_negative_)
        where.fail("ids with leading zeros or over 64 bits follow negative ones{}", names_advice);
    kind_ = id_kind::numerals;
    names_ = name_collector(name_order::by_value, file_);
    for (id_column& column : columns_) {
        const id_column integers = std::exchange(column, {});
        for (std::size_t i = 0; i < integers.low.size(); ++i)
            names_.add(std::to_string(integers[i]), column, where);
    }
}

void id_collector::require_one_signedness(std::string_view id, const place& where) const {
    if (has_negative_ && has_top_bit_)
        where.fail("with {} the ids fit neither signed nor unsigned 64-bit integers{}", id, names_advice);
}

void id_collector::agree_with_other_ranks() {
    has_negative_ = ranks_.any(has_negative_);
    has_top_bit_ = ranks_.any(has_top_bit_);
    require_one_signedness("their least and greatest", file_);
    if (ranks_.any(kind_ == id_kind::numerals) && kind_ == id_kind::integers) turn_to_numerals(file_);
    if (ranks_.any(!lone_name_)) lone_name_.reset();
    if (lone_name_) lone_name_->precedes_integers = ranks_.any(lone_name_->precedes_integers);
}

vertex_ids id_collector::number_ids() {
    if (kind_ == id_kind::integers) {
        const signedness sign = has_negative_ ? signedness::signed_ids : signedness::unsigned_ids;
        return integer_ids(unite_ids(number_integers(columns_, sign, file_), columns_, ranks_, file_), sign);
    }
    const name_order order = kind_ == id_kind::numerals ? name_order::by_value : name_order::by_bytes;
    return named_ids(unite_ids(names_.finish(columns_), order, columns_, ranks_, file_), order);
}

numbered_graph id_collector::finish() && {
    agree_with_other_ranks();
    if (lone_name_ && lone_name_->precedes_integers)
        lone_name_->where.fail("the id {} is not an integer like those after it{}", excerpt(lone_name_->text),
                               names_advice);

    numbered_graph result;
    graph_file& graph = result.graph;
    graph.ids = number_ids();
    graph.vertices = graph.ids.size();
    graph.sources = std::move(columns_[sources].low);
    graph.targets = std::move(columns_[targets].low);
    result.listed = std::move(columns_[listed].low);
    return result;
}

} // namespace vex::detail
