#include "sql/values/dates.hpp"

#include "columns/string_cell.hpp"
#include "sql/values/arithmetic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"

#include <array>

namespace vex::detail::sql {
namespace {

constexpr function_file<string_cell, bytes> date_functions{"strings/sql_dates.cl"};

// Moments are as that file counts them.
constexpr std::int64_t day_seconds = 86400;
constexpr std::int64_t start_of_1970 = 719468 * day_seconds;
constexpr range years_of_four_digits{365183 * day_seconds, 3652365 * day_seconds - 1};
constexpr range seconds_of_ten_digits{start_of_1970 + 1'000'000'000, start_of_1970 + 9'999'999'999};
constexpr std::size_t longest_format = 256;

struct time_format {
    std::vector<int> letters;        ///< as write_moment takes them
    std::int64_t step = day_seconds; ///< the text changes only at its multiples
    range known = years_of_four_digits;
};

std::optional<time_format> read_format(std::string_view text) {
    constexpr std::string_view fields = "YmdHMSjws";
    constexpr std::array first_digits{1000, 10, 10, 10, 10, 10, 100, 1, 1'000'000'000};
    constexpr std::array<std::int64_t, 9> steps{day_seconds, day_seconds, day_seconds, 3600, 60,
                                                1,           day_seconds, day_seconds, 1};
    if (text.empty() || text.size() > longest_format || text.find('\0') != std::string_view::npos)
        return std::nullopt;

    time_format format;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool follows_percent = text[at] == '%';
        if (follows_percent) ++at;
        if (!follows_percent || text.substr(at).starts_with('%')) {
            format.letters.insert(format.letters.end(), {0, static_cast<unsigned char>(text[at])});
            continue;
        }
        const std::size_t field = at < text.size() ? fields.find(text[at]) : std::string_view::npos;
        if (field == std::string_view::npos) return std::nullopt;
        for (int digit = first_digits[field]; digit > 0; digit /= 10)
            format.letters.insert(format.letters.end(), {static_cast<int>(field) + 1, digit});
        format.step = std::min(format.step, steps[field]);
        if (text[at] == 's') format.known = seconds_of_ten_digits;
    }
    return format;
}

// These two give -1 for NULL.
term moments_of_texts(const work_range& rows, const column& texts) {
    const column coded = narrowed(rows, texts);
    const untyped_vector read =
        stored(rows.resized(coded.strings->size()),
               apply_function(date_functions("read_moment"), {coded.strings->on_device().view()}));
    const column moments = looked_up(coded, {kind::integer, items_of(read), false});
    return formula(read.type(), "return max(moment, -1L);", {{"moment", moments.items}});
}

// SQLite rounds to milliseconds, from another origin, so a moment just before a whole second is in doubt.
term moments_of_seconds(const column& seconds) {
    return formula(type_of<std::int64_t>(),
                   "if (a != a) return -1;\n"
                   "return fabs(a) < 1e12 && a - floor(a) < 0.999 ? max((long)floor(a) + origin, 0L) : 0;",
                   {{"a", as_reals(seconds)}, {"origin", scalar_of(start_of_1970)}});
}

std::shared_ptr<string_pool> written_moments(const work_range& rows, const time_format& format,
                                             const term& moments) {
    const std::size_t size = format.letters.size() / 2;
    const device_column texts(type_of<bytes>(), rows.queue, rows.size, rows.size * heap_words(size));
    for_each(rows, texts.items.items(),
             apply_function(date_functions("write_moment"),
                            {moments, uploaded(rows.queue, format.letters).address(),
                             scalar_of(static_cast<std::uint32_t>(size)), texts.heap.address(),
                             indices(rows.size)}),
             item_weight::heavy);
    return std::make_shared<string_pool>(texts);
}

/// Each text is written once, if the rows outnumber the steps between their first moment and their last.
column texts_of_moments(const work_range& rows, const time_format& format, const column& moments) {
    const std::optional<range> bounds = measured_bounds(rows, moments);
    if (!bounds) return {};
    const std::int64_t first = bounds->least / format.step;
    const auto steps = static_cast<std::size_t>(bounds->most / format.step - first + 1);
    if (steps > rows.size) {
        const term present = formula(moments.items.type(), "return max(a, 0L);", {{"a", moments.items}});
        return with_codes(kind::text, null_with(moments, {kind::integer, row_numbers(rows.size), false}),
                          written_moments(rows, format, present));
    }
    const column step = constant_column(format.step);
    const column codes = arithmetic('-', arithmetic('/', moments, step), constant_column(first));
    const term listed =
        formula(moments.items.type(), "return i * step;",
                {{"i", indices(steps, static_cast<std::uint64_t>(first))}, {"step", step.items}});
    return with_codes(kind::text, codes, written_moments(rows.resized(steps), format, listed));
}

} // namespace

std::optional<partial_column> formatted_times(const work_range& rows, std::string_view format,
                                              const column& times) {
    const std::optional<time_format> fields = read_format(format);
    if (!fields) return std::nullopt;
    const term all =
        items_of(stored(rows, times.is_string() ? moments_of_texts(rows, times) : moments_of_seconds(times)));
    const std::vector<named_term> arguments{
        {"a", all}, {"least", scalar_of(fields->known.least)}, {"most", scalar_of(fields->known.most)}};
    const term known = formula(
        all.type(), formatted("return a >= least && a <= most ? a : {};", null_text(all.type())), arguments);
    return partial_column{texts_of_moments(rows, *fields, {kind::integer, known, true, fields->known}),
                          formula(type_of<int>(), "return a != -1 && (a < least || a > most);", arguments)};
}

} // namespace vex::detail::sql
