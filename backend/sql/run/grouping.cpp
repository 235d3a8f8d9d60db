#include "sql/run/grouping.hpp"

#include "algorithms/fold/reduce_engine.hpp"
#include "runtime/memory/buffer.hpp"
#include "sql/run/ordering.hpp"
#include "sql/values/storing.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/groups.hpp>
#include <vexil/compiled/algorithms/order.hpp>

namespace vex::detail::sql {
namespace {

constexpr std::size_t most_record_fields = 8;

// Rows that come in the order of their keys need no sort. With fewer keys or rows, it saves too little.
constexpr std::size_t fewest_keys_worth_a_look = std::size_t{1} << 16;

/// Some fields of each row, side by side. Field n is the member `mN`, and its remainder is `rN`.
class field_record {
public:
    /// The key, if any, will be in the same kernel.
    field_record(const work_range& rows, std::span<const folded_field> fields, std::optional<key_word>& key)
        : fields_(fields.begin(), fields.end()) {
        std::vector<field_info> members;
        std::vector<term*> expressions;
        const auto add = [&](char letter, std::size_t n, term& items) {
            members.push_back({formatted("{}{}", letter, n), items.type(), 8 * members.size(), {}});
            expressions.push_back(&items);
        };
        for (std::size_t n = 0; n < fields_.size(); ++n) {
            add('m', n, fields_[n].items);
            if (fields_[n].remainders) add('r', n, *fields_[n].remainders);
        }
        type_ = make_record_type("sql_totals", 8 * expressions.size(), 8, std::move(members));
        if (key) expressions.push_back(&key->items);
        fit_one_kernel(rows, expressions);
    }

    const type_ref& type() const { return type_; }

    /// A row that is not kept is neutral.
    term items(const std::optional<term>& keep = {}) const {
        std::vector<named_term> arguments;
        std::vector<std::string> members;
        const auto add = [&](const term& items, standard_operator op) {
            const std::string& name = type_->fields[members.size()].name;
            arguments.push_back({name, items});
            members.push_back(keep ? formatted("keep ? {} : {}", name, neutral_text(items.type(), op))
                                   : name);
        };
        for (const auto& [items, op, remainders] : fields_) {
            add(items, op);
            if (remainders) add(*remainders, op);
        }
        if (keep) arguments.push_back({"keep", *keep});
        return formula(type_, returning(members), arguments);
    }

    function_ref combiner() const {
        // What a sum has rounded off is found exactly, and without a branch, by Knuth's two-sum.
        std::string sums;
        std::vector<std::string> members;
        for (std::size_t n = 0; n < fields_.size(); ++n) {
            const char beats = fields_[n].op == standard_operator::minimum ? '<' : '>';
            members.push_back(fields_[n].op == standard_operator::sum
                                  ? formatted("a.m{0} + b.m{0}", n)
                                  : formatted("b.m{0} {1} a.m{0} ? b.m{0} : a.m{0}", n, beats));
            if (!fields_[n].remainders) continue;
            sums += formatted("const double sum{0} = a.m{0} + b.m{0}, of_b{0} = sum{0} - a.m{0};\n", n);
            members.push_back(
                formatted("(a.r{0} + b.r{0}) + ((a.m{0} - (sum{0} - of_b{0})) + (b.m{0} - of_b{0}))", n));
        }
        return make_function({.name = "combine_totals",
                              .result = type_,
                              .parameters = {{type_, "a"}, {type_, "b"}},
                              .body = sums + returning(members),
                              .facts = {.commutes = true}});
    }

    void add_members(const term& totals, std::vector<folded_field>& to) const {
        auto member = type_->fields.begin();
        const auto next = [&] {
            const field_info& taken = *member++;
            return formula(taken.type, formatted("return totals.{};", taken.name), {{"totals", totals}});
        };
        for (const folded_field& field : fields_) {
            to.push_back({next(), field.op});
            if (field.remainders) to.back().remainders = next();
        }
    }

private:
    std::string returning(const std::vector<std::string>& members) const {
        return formatted("const {} totals = {{{}}};\nreturn totals;", type_->name, join(members, ", "));
    }

    std::vector<folded_field> fields_;
    type_ref type_;
};

term with_size(const work_range& rows, const term& items) {
    return fused(formula(items.type(), "return a;", {{"a", items}, {"i", row_numbers(rows.size)}}));
}

// Without rows no column has a vector, so one row can be made up and dropped.
untyped_vector fold_all(const relation& rows, const field_record& record) {
    const work_range items = rows.all().resized(std::max<std::size_t>(rows.size, 1));
    const term kept = record.items(rows.size == 0 ? scalar_of(0) : rows.keep);
    const bool reads_nothing = kept.operands.empty(); // and a kernel needs an operand
    const fold values = fold_of_values(plain_operator(record.type(), record.combiner()),
                                       reads_nothing ? with_size(items, kept) : fused(kept));
    const untyped_vector total(record.type(), rows.queue, 1);
    copy_bytes(rows.queue, reduce_range(values, items, backend::MEM_READ_WRITE), 0, total.memory(), 0,
               record.type()->size);
    return total;
}

// A look at the first rows dismisses most keys that are not in order.
bool is_in_order(const work_range& rows, const key_word& key) {
    const auto ascends = [&](std::size_t size) {
        return is_sorted(fused(gather_term(row_numbers(size), key.items)),
                         make_order(direction::ascending, key.items.type()));
    };
    return rows.size >= fewest_keys_worth_a_look && ascends(4096) && ascends(rows.size);
}

untyped_vector fold_by_key(const relation& rows, const field_record& record, const key_word& key) {
    const untyped_vector keys(key.items.type(), rows.queue);
    const untyped_vector totals(record.type(), rows.queue);
    if (key.most >= fewest_keys_worth_a_look && !rows.keep && is_in_order(rows.all(), key)) {
        reduce_by_key({with_size(rows.all(), key.items), fused(record.items()), {}, record.combiner()},
                      keys.items(), totals.items());
        return totals;
    }
    known_keys known{rows.size, key.most};
    if (rows.keep) known.condition = fused(*rows.keep);
    if (rows.size > 0)
        reduce_by_group({fused(key.items), fused(record.items()), record.combiner(), known}, keys.items(),
                        totals.items());
    return totals;
}

} // namespace

std::string neutral_text(const type_ref& type, standard_operator op) {
    if (op == standard_operator::sum) return "0";
    if (type->kind == type_kind::real) return op == standard_operator::minimum ? "INFINITY" : "-INFINITY";
    return op == standard_operator::minimum ? "9223372036854775807L" : null_text(type);
}

group_totals fold_groups(const relation& rows, const std::vector<column>& keys,
                         const std::vector<folded_field>& fields) {
    std::optional<key_word> key;
    if (!keys.empty()) key = group_word(rows, keys);

    group_totals totals{key ? 0U : 1U, {}};
    for (std::size_t first = 0; first < fields.size(); first += most_record_fields) {
        const std::size_t count = std::min(most_record_fields, fields.size() - first);
        const field_record record(rows.all(), std::span(fields).subspan(first, count), key);
        const untyped_vector folded = key ? fold_by_key(rows, record, *key) : fold_all(rows, record);
        totals.groups = folded.size();
        record.add_members(items_of(folded), totals.fields);
    }
    return totals;
}

std::vector<folded_field> fold_runs(const work_range& rows, const term& run,
                                    const std::vector<folded_field>& fields) {
    std::vector<folded_field> running;
    if (fields.empty()) return running;
    std::optional<key_word> no_key;
    const field_record record(rows, fields, no_key);
    const untyped_vector folded(record.type(), rows.queue, rows.size);
    scan_by_key(scan_kind::inclusive, {run, fused(record.items()), {}, record.combiner()}, folded.items(),
                nullptr);
    record.add_members(items_of(folded), running);
    return running;
}

} // namespace vex::detail::sql
