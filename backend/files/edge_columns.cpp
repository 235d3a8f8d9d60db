// Names decide where they can. Position decides only where no other column could hold an end.
#include "files/edge_columns.hpp"

#include "files/words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace vex::detail {
namespace {

using column_index = std::optional<std::size_t>;
using column_names = std::span<const std::string_view>;

template <class... Names>
constexpr auto stems(Names... names) {
    return std::array{std::string_view(names)...};
}

constexpr auto source_names = stems("source", "src", "from", "origin");
constexpr auto target_names = stems("target", "tgt", "dst", "dest", "destination", "to");
constexpr auto weight_names = stems("weight", "weights");
constexpr auto measure_names = stems("cost", "distance", "length", "value");
constexpr auto quantity_names = stems("w", "amount", "count", "times", "frequency", "rating", "score");
constexpr auto remark_names = stems("key", "label", "type", "time", "timestamp", "ts", "date", "year");
constexpr auto numbering_names = stems("id", "index", "edge");
constexpr auto row_index_names = stems("", "#", "unnamed0"); // as pandas and R write them

/// Reduces "Source ID", "source_node" and "SOURCE" to "source".
std::string column_stem(std::string_view name) {
    std::string stem = lower_case(name);
    std::erase_if(stem, [](char c) { return std::string_view(" _-.:").find(c) != std::string_view::npos; });
    for (const std::string_view suffix : {"id", "node", "vertex"})
        if (stem.size() > suffix.size() && stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
    return stem;
}

template <class... Lists>
bool is_called(std::string_view name, const Lists&... lists) {
    const std::string stem = column_stem(name);
    return (... || (std::ranges::find(lists, stem) != lists.end()));
}

template <class Test>
std::vector<std::size_t> columns_where(row_fields header, const Test& test) {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < header.size(); ++column)
        if (test(header[column])) found.push_back(column);
    return found;
}

std::vector<std::size_t> columns_called(row_fields header, column_names names) {
    return columns_where(header, [&](std::string_view name) { return is_called(name, names); });
}

bool is_column_name(std::string_view choice) {
    return !choice.empty() && !is_all_digits(choice);
}

enum class field_kind { word, integer, real };

field_kind kind_of_field(row_fields row, std::size_t column) {
    const std::optional<double> number = field_number(row, column);
    return !number                          ? field_kind::word
           : *number == std::floor(*number) ? field_kind::integer
                                            : field_kind::real;
}

class column_finder {
public:
    column_finder(row_fields header, row_fields sample, const read_options& options, place where)
        : header_(header), sample_(sample), options_(options), where_(where),
          width_(header.empty() ? sample.size() : header.size()) {}

    edge_columns run() && {
        if (header_.empty() && width_ == 3 && opens_attributes(sample_[2]))
            choose_attribute();
        else if (options_.weight != "none")
            columns_.weight = chosen("--weight", options_.weight);
        find_ends();
        if (columns_.source == columns_.target || is_end(columns_.weight))
            refuse("the source, the target and the weight need a column each");
        if (options_.weight.empty() && !columns_.weight) find_weights();
        find_direction();

        columns_.fewest_fields = 1 + std::max({columns_.source, columns_.target, columns_.weight.value_or(0),
                                               columns_.direction.value_or(0)});
        columns_.most_fields = header_.empty() && options_.weight == "none" ? SIZE_MAX : width_;
        if (header_.empty() && options_.weight.empty()) columns_.fewest_fields = width_;
        return columns_;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        constexpr std::size_t most_listed = 40;
        const row_fields row = header_.empty() ? sample_ : header_;
        std::vector<std::string> listed(std::min(width_, most_listed));
        for (std::size_t column = 0; column < listed.size(); ++column)
            listed[column] = formatted("{} {}", column + 1, excerpt(row[column]));
        if (width_ > most_listed) listed.emplace_back("...");
        where_.fail("{}. The columns are {}", cause, join(listed, ", "));
    }

    [[noreturn]] void refuse_ends() const {
        refuse(formatted(
            "it is not clear which columns hold the ends of an edge; {}say so with --from and --to",
            header_.empty() || options_.header ? "" : "give --header no if this row is an edge, or else "));
    }

    bool is_end(column_index column) const { return column == columns_.source || column == columns_.target; }

    column_index chosen(std::string_view flag, const std::string& choice) const {
        if (choice.empty()) return std::nullopt;
        const std::vector<std::size_t> named = columns_where(
            header_, [&](std::string_view name) { return lower_case(name) == lower_case(choice); });
        if (named.size() == 1) return named.front();
        if (named.size() > 1)
            refuse(formatted("{} is {}, but several columns have that name; give a number", flag,
                             excerpt(choice)));

        const std::size_t position = number_in<std::size_t>(choice).value_or(0);
        if (position == 0 || position > width_)
            refuse(formatted("{} is {}, but none of the {} columns has that name or number", flag,
                             excerpt(choice), width_));
        return position - 1;
    }

    void choose_attribute() {
        if (options_.weight == "none") return;
        columns_.weight = 2;
        columns_.weight_attribute = options_.weight.empty() ? "weight" : options_.weight;
    }

    column_index named_end(std::string_view flag, const std::string& choice, column_names names) const {
        if (!choice.empty()) return chosen(flag, choice);
        const std::vector<std::size_t> named = columns_called(header_, names);
        if (named.size() > 1) refuse_ends();
        return named.empty() ? column_index() : named.front();
    }

    void find_ends() {
        const column_index source = named_end("--from", options_.from, source_names);
        const column_index target = named_end("--to", options_.to, target_names);
        const std::size_t first = !header_.empty() && is_called(header_.front(), row_index_names) ? 1 : 0;
        columns_.source = source.value_or(first);
        columns_.target = target.value_or(first + 1);
        columns_.are_ends_named = source && target;
        if (columns_.are_ends_named) return;

        if (columns_.source != first || columns_.target != first + 1 || columns_.target >= width_ ||
            (!header_.empty() && has_other_reading()))
            refuse_ends();
    }

    /// Whether the header allows other ends than the two that position gives.
    bool has_other_reading() const {
        const auto is_no_end = [&](std::size_t column) {
            return column == columns_.weight ||
                   is_called(header_[column], weight_names, measure_names, quantity_names, remark_names);
        };
        const std::pair ends(columns_.source, columns_.target);
        if (is_no_end(ends.first) || is_no_end(ends.second) || suggested_ends(header_).value_or(ends) != ends)
            return true;

        std::vector<std::size_t> rivals;
        for (std::size_t column = ends.second + 1; column < width_; ++column)
            if (!is_no_end(column)) rivals.push_back(column);
        if (rivals.empty() || sample_.empty()) return false;

        // One more column may hold fractions, which are no ids.
        const field_kind ids = kind_of_field(sample_, ends.first);
        return rivals.size() > 1 || is_called(header_[ends.first], numbering_names) ||
               kind_of_field(sample_, ends.second) != ids || ids == field_kind::real ||
               kind_of_field(sample_, rivals.front()) != field_kind::real;
    }

    /// Failing a name, the weights are the numbers that follow the ends.
    void find_weights() {
        const std::size_t next = std::max(columns_.source, columns_.target) + 1;
        if (header_.empty() && !columns_.are_ends_named) {
            if (next < width_) columns_.weight = next;
            return;
        }
        if (!options_.needs_weights) return;

        for (const column_names names : {column_names(weight_names), column_names(measure_names)}) {
            std::vector<std::size_t> named = columns_called(header_, names);
            std::erase_if(named, [&](std::size_t column) { return is_end(column); });
            if (named.size() > 1) refuse("several columns may hold the weights; say which with --weight");
            if (named.empty()) continue;
            columns_.weight = named.front();
            return;
        }

        if (next < width_) {
            if (may_hold_weights(next))
                (holds_number(sample_, next) ? columns_.weight : columns_.doubtful_weight) = next;
        } else if (width_ == 3) {
            const std::size_t other = 3 - columns_.source - columns_.target;
            if (may_hold_weights(other)) columns_.doubtful_weight = other;
        }
    }

    bool may_hold_weights(std::size_t column) const {
        return header_.empty() || !is_called(header_[column], remark_names, numbering_names, row_index_names);
    }

    void find_direction() {
        for (const std::size_t column : columns_called(header_, stems("type")))
            if (column < sample_.size() && lower_case(sample_[column]).ends_with("directed"))
                columns_.direction = column;
    }

    row_fields header_;
    row_fields sample_;
    const read_options& options_;
    place where_;
    std::size_t width_;
    edge_columns columns_;
};

} // namespace

std::optional<double> field_number(row_fields row, std::size_t column) {
    if (column >= row.size()) return std::nullopt;
    std::string text(row[column]);
    std::ranges::replace(text, ',', '.');
    return is_finite_number(text) ? number_in<double>(text) : std::nullopt;
}

std::optional<bool> is_header_row(row_fields first, row_fields second, const read_options& options) {
    if (options.header) return options.header;
    if (first.size() == 3 && opens_attributes(first[2])) return false;
    if (is_column_name(options.from) || is_column_name(options.to)) return true;
    if (!columns_called(first, source_names).empty() && !columns_called(first, target_names).empty())
        return true;
    for (std::size_t column = 0; column < first.size(); ++column)
        if (holds_number(first, column)) return false;

    if (first.front().empty()) return second.empty() || !second.front().empty();
    if (holds_number(second, 0) && holds_number(second, 1)) return true;
    for (std::size_t column = 2; column < first.size(); ++column)
        if (holds_number(second, column)) return true;

    // As an edge, the row would need a weight.
    const bool is_third_weight = first.size() > 2 && options.weight.empty() && options.from.empty();
    if (is_third_weight && !number_in<double>(first[2])) return true;
    return std::nullopt;
}

std::optional<std::pair<std::size_t, std::size_t>> suggested_ends(row_fields header) {
    const auto columns_like = [&](column_names names) {
        return columns_where(header, [&](std::string_view name) {
            const std::string stem = column_stem(name);
            return std::ranges::any_of(
                names, [&](std::string_view end) { return stem.starts_with(end) || stem.ends_with(end); });
        });
    };
    const std::vector<std::size_t> sources = columns_like(source_names);
    const std::vector<std::size_t> targets = columns_like(target_names);
    if (sources.empty() || targets.empty()) return std::nullopt;
    return std::pair(sources.front(), targets.front());
}

edge_columns find_columns(row_fields header, row_fields sample, const read_options& options, place where) {
    return column_finder(header, sample, options, where).run();
}

} // namespace vex::detail
