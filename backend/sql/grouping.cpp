#include "sql/grouping.hpp"

#include "engines/for_each.hpp"
#include "engines/reduce.hpp"
#include "engines/table.hpp"
#include "runtime/buffer.hpp"
#include "runtime/formula.hpp"
#include "sql/storing.hpp"

#include <vexil/detail/primitives.hpp>

namespace vex::detail::sql {
namespace {

constexpr std::size_t most_record_fields = 8;

/// Some fields of each row, side by side.
class field_record {
public:
    field_record(const site& rows, std::span<const folded_field> fields)
        : fields_(fields.begin(), fields.end()) {
        std::vector<field_info> members;
        std::vector<term*> expressions;
        for (folded_field& field : fields_) {
            members.push_back({concat("m", members.size()), field.items.type(), 8 * members.size(), {}});
            expressions.push_back(&field.items);
        }
        type_ = make_record_type("sql_totals", 8 * fields.size(), 8, std::move(members));
        fit_one_kernel(rows, expressions);
    }

    const type_ref& type() const { return type_; }

    /// A row that is not kept is neutral.
    term items(const std::optional<term>& keep = {}) const {
        std::vector<named_term> arguments;
        std::vector<std::string> members;
        for (const auto& [items, op] : fields_) {
            const std::string name = concat("m", members.size());
            arguments.push_back({name, items});
            members.push_back(keep ? concat("keep ? ", name, " : ", neutral_text(items.type(), op)) : name);
        }
        if (keep) arguments.push_back({"keep", *keep});
        return formula(type_, returning(members), arguments);
    }

    function_ref combiner() const {
        std::vector<std::string> members;
        for (const folded_field& field : fields_) {
            const std::string a = concat("a.m", members.size());
            const std::string b = concat("b.m", members.size());
            const char* beats = field.op == standard_operator::minimum ? " < " : " > ";
            members.push_back(field.op == standard_operator::sum ? concat(a, " + ", b)
                                                                 : concat(b, beats, a, " ? ", b, " : ", a));
        }
        return make_function({.name = "combine_totals",
                              .result = type_,
                              .parameters = {{type_, "a"}, {type_, "b"}},
                              .body = returning(members),
                              .facts = {.commutes = true}});
    }

    void add_members(const term& totals, std::vector<term>& to) const {
        for (const field_info& member : type_->fields)
            to.push_back(
                formula(member.type, concat("return totals.", member.name, ";"), {{"totals", totals}}));
    }

private:
    std::string returning(const std::vector<std::string>& members) const {
        return concat("const ", type_->name, " totals = {", join(members, ", "), "};\nreturn totals;");
    }

    std::vector<folded_field> fields_;
    type_ref type_;
};

group_totals fold_all(const relation& rows, const std::vector<field_record>& records) {
    // Without rows no column has a vector, so one row can be made up and dropped.
    const site items = rows.all().resized(std::max<std::size_t>(rows.size, 1));
    const std::optional<term> keep = rows.size == 0 ? held(0) : rows.keep;
    group_totals totals{1, {}};
    for (const field_record& record : records) {
        const fold values =
            fold_of_values(plain_operator(record.type(), record.combiner()), fused(record.items(keep)));
        const untyped_vector total(record.type(), rows.queue, 1);
        copy_bytes(rows.queue, reduce_site(values, items, backend::MEM_READ_WRITE), 0, total.memory(), 0,
                   record.type()->size);
        record.add_members(items_of(total), totals.fields);
    }
    return totals;
}

/// Gives nothing if the key takes too many values.
std::optional<group_totals> fold_in_tables(const relation& rows, const key_word& key,
                                           const std::vector<field_record>& records) {
    const layout shape = layout::share({rows.queue}, rows.size);
    const term slots =
        lightened(rows.all(), formula(type_of<int>(), "return keep ? (int)key : -1;",
                                      {{"keep", rows.keep.value_or(held(1))}, {"key", key.items}}));
    std::optional<untyped_vector> used;
    std::vector<term> fields;
    for (const field_record& record : records) {
        const auto tables =
            std::make_shared<slot_tables>(fused(record.items()), record.type(), record.combiner(), shape);
        if (key.most >= tables->most_slots()) return std::nullopt;
        tables->fill(fused(slots), tables_for(shape, key.most + 1));
        if (!used) used = rows_where(rows.all().resized(key.most + 1), tables->marks());

        term totals = tables->totals();
        totals.operands.front().owner = tables;
        record.add_members(gather_term(items_of(*used), totals), fields);
    }
    return group_totals{used->size(), std::move(fields)};
}

/// Numbers that change wherever a key does, in sorted rows.
untyped_vector run_labels(const sorted_rows& sorted, const std::vector<key_word>& words) {
    if (words.size() == 1) return sorted.first_word;
    const site rows{sorted.indices.queue(), 0, 0, sorted.indices.size()};
    const untyped_vector labels(type_of<std::uint32_t>(), rows.queue, rows.size);
    fill_zero(rows.queue, labels.memory());
    for (const key_word& word : words) {
        const untyped_vector in_order = stored(rows, gather_term(items_of(sorted.indices), word.items));
        for_each(
            rows, labels.items(),
            formula(
                labels.type(), "return starts || (i > 0 && words[i] != words[i - 1]);",
                {{"starts", labels.items()}, {"words", in_order.address()}, {"i", row_numbers(rows.size)}}));
    }
    scan(scan_kind::inclusive, labels.items(), labels.items(),
         make_operator(standard_operator::sum, labels.type()), nullptr);
    return labels;
}

group_totals fold_in_runs(const relation& rows, const std::vector<key_word>& words,
                          const std::vector<field_record>& records) {
    const sorted_rows sorted = sort_rows(rows.kept_rows(), words);
    const untyped_vector labels = run_labels(sorted, words);
    group_totals totals{0, {}};
    for (const field_record& record : records) {
        const untyped_vector run_keys(labels.type(), rows.queue);
        const untyped_vector folded(record.type(), rows.queue);
        if (labels.size() > 0) {
            const term values = fused(gather_term(items_of(sorted.indices), record.items()));
            totals.groups = reduce_by_key({labels.items(), values, nullptr, record.combiner()},
                                          run_keys.items(), folded.items());
        }
        record.add_members(items_of(folded), totals.fields);
    }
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
    std::vector<field_record> records;
    for (std::size_t first = 0; first < fields.size(); first += most_record_fields)
        records.emplace_back(rows.all(), std::span(fields).subspan(
                                             first, std::min(most_record_fields, fields.size() - first)));
    if (keys.empty()) return fold_all(rows, records);

    std::vector<sort_key> order;
    for (const column& key : keys) {
        if (key.wholes) decline("a group may hold both an integer and an equal real");
        order.push_back({key});
    }
    const std::vector<key_word> words = key_words(rows.all(), order);
    if (words.size() == 1 && rows.size > 0)
        if (auto totals = fold_in_tables(rows, words.front(), records)) return *std::move(totals);
    return fold_in_runs(rows, words, records);
}

} // namespace vex::detail::sql
