#include "sql/values/encoding.hpp"

#include "columns/host_column.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"
#include "terms/formula.hpp"

#include <bit>

namespace vex::detail::sql {
namespace {

constexpr std::size_t rows_per_download = std::size_t{1} << 18;

/// Calls `work` with a zero of that type.
template <class Work>
void with_type(const type_ref& type, const Work& work) {
    if (type->kind == type_kind::real) return type->size == 4 ? work(float{}) : work(double{});
    if (type->size <= 2) return type->size == 1 ? work(std::int8_t{}) : work(std::int16_t{});
    return type->size == 4 ? work(std::int32_t{}) : work(std::int64_t{});
}

template <class T>
bool has_room(const range& bounds) {
    return bounds.least > std::numeric_limits<T>::min() && bounds.most <= std::numeric_limits<T>::max();
}

const type_ref& narrowest_integer(const range& bounds) {
    if (has_room<std::int8_t>(bounds)) return type_of<std::int8_t>();
    if (has_room<std::int16_t>(bounds)) return type_of<std::int16_t>();
    return has_room<std::int32_t>(bounds) ? type_of<std::int32_t>() : type_of<std::int64_t>();
}

// A device may take the smallest floats for zero.
bool fits_float(double real) {
    const double size = std::abs(real);
    return size == 0 || (size >= std::numeric_limits<float>::min() &&
                         size <= std::numeric_limits<float>::max() && static_cast<float>(real) == real);
}

template <class T>
T encoded(const number_bits& number) {
    using limits = std::numeric_limits<T>;
    if (number.type == storage_class::null) return limits::is_integer ? limits::min() : limits::quiet_NaN();
    if (limits::is_integer || number.type == storage_class::integer) return static_cast<T>(number.bits);
    return static_cast<T>(std::bit_cast<double>(number.bits));
}

template <class T>
number_bits decoded(T item, const column& layout) {
    if constexpr (std::is_integral_v<T>) {
        const bool is_null = layout.nullable && item == std::numeric_limits<T>::min();
        return {item, is_null ? storage_class::null : storage_class::integer};
    } else {
        return {std::bit_cast<std::int64_t>(double{item}),
                std::isnan(item) ? storage_class::null : storage_class::real};
    }
}

template <class T>
std::vector<T> read_items(const term& vector, std::size_t first, std::size_t count) {
    std::vector<T> items(count);
    vector_of(vector).read(first, count, items.data(), completion::blocking,
                           vector_of(vector).shape().queues);
    return items;
}

template <class T>
void write_items(const std::vector<T>& items, const term& vector, std::size_t first) {
    vector_of(vector).write(first, items.size(), items.data(), completion::blocking,
                            vector_of(vector).shape().queues);
}

template <class T, class Encode>
void write_encoded(std::span<const number_bits> numbers, const Encode& encode, const term& vector,
                   std::size_t first) {
    std::vector<T> items(numbers.size());
    std::ranges::transform(numbers, items.begin(), encode);
    write_items(items, vector, first);
}

void find_integers(std::vector<number_bits>& numbers, const column& source, std::size_t first) {
    const std::vector<int> wholes =
        source.wholes ? read_items<int>(*source.wholes, first, numbers.size()) : std::vector<int>();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const auto real = std::bit_cast<double>(numbers[i].bits);
        if (numbers[i].type == storage_class::real &&
            (source.wholes ? wholes[i] != 0 : real == std::trunc(real)))
            numbers[i] = {static_cast<std::int64_t>(real), storage_class::integer};
    }
}

/// The strings of some rows of a column whose pool is not on the host.
host_column read_strings(const column& strings, std::size_t first, std::size_t count) {
    const term codes = formula(type_of<row_index>(), "return code < 0 ? 0 : code;",
                               {{"code", gather_term(row_numbers(count, first), strings.items)}});
    return host_column(strings.strings->on_device().gathered(codes).packed());
}

template <class Take>
void download_some(const column& source, std::size_t first, std::size_t count, const Take& take) {
    const std::vector<std::string>* entries = source.strings ? source.strings->dictionary() : nullptr;
    const auto own = source.strings && entries == nullptr ? std::optional(read_strings(source, first, count))
                                                          : std::nullopt;
    const storage_class of_strings = source.holds == kind::text ? storage_class::text : storage_class::blob;

    const std::vector<number_bits> numbers = read_numbers(source, first, count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto [bits, type] = numbers[i];
        if (source.strings && type != storage_class::null)
            take({.type = of_strings, .bytes = own ? (*own)[i] : (*entries)[bits]});
        else
            take({.type = type, .integer = bits, .real = std::bit_cast<double>(bits)});
    }
}

bool is_known_on_host(const column& items) {
    return items.constant || items.is_null();
}

} // namespace

void number_facts::add(std::span<const number_bits> numbers) {
    range integers{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::min()};
    for (const auto& [bits, type] : numbers) {
        if (type == storage_class::integer) {
            integers = integers.hull({bits, bits});
        } else if (type == storage_class::real) {
            const auto real = std::bit_cast<double>(bits);
            magnitude_ = std::max(magnitude_, std::abs(real));
            has_real_ = true;
            has_whole_real_ = has_whole_real_ || real == std::trunc(real);
            needs_double_ = needs_double_ || !fits_float(real);
        } else {
            has_null_ = true;
        }
    }
    if (integers.least <= integers.most) bounds_ = integers.hull(bounds_.value_or(integers));
}

column number_facts::layout() const {
    const range bounds = bounds_.value_or(range());
    const auto leaf = [](const type_ref& type) { return term{make_leaf(node_kind::vector, type), {}}; };
    if (!has_real_) {
        if (has_null_) bounds.require_room_for_null();
        return {bounds_ ? kind::integer : kind::null, leaf(narrowest_integer(bounds)), has_null_, bounds};
    }

    bounds.require_fit_in_double();
    const bool is_float = !needs_double_ && bounds.magnitude() <= 0x1p24;
    column reals(bounds_ ? kind::number : kind::real, leaf(is_float ? type_of<float>() : type_of<double>()),
                 has_null_, bounds, std::max(magnitude_, bounds.magnitude()));
    if (bounds_ && has_whole_real_) reals.wholes = leaf(type_of<int>());
    return reals;
}

column allocate_like(const column& layout, const work_range& rows) {
    column room = layout;
    room.items = items_of({layout.items.type(), rows.queue, rows.size});
    if (layout.wholes) room.wholes = items_of({layout.wholes->type(), rows.queue, rows.size});
    return room;
}

bool lie_alike(const column& a, const column& b) {
    return a.items.type()->id == b.items.type()->id && !a.wholes && !b.wholes;
}

void write_numbers(std::span<const number_bits> numbers, const column& target, std::size_t first) {
    with_type(target.items.type(), [&]<class T>(T) {
        write_encoded<T>(
            numbers, [](const number_bits& number) { return encoded<T>(number); }, target.items, first);
    });
    const auto is_integer = [](const number_bits& number) { return number.type == storage_class::integer; };
    if (target.wholes) write_encoded<int>(numbers, is_integer, *target.wholes, first);
}

std::vector<number_bits> read_numbers(const column& source, std::size_t first, std::size_t count) {
    std::vector<number_bits> numbers(count);
    with_type(source.items.type(), [&]<class T>(T) {
        std::ranges::transform(read_items<T>(source.items, first, count), numbers.begin(),
                               [&](T item) { return decoded(item, source); });
    });
    if (source.holds == kind::number) find_integers(numbers, source, first);
    return numbers;
}

// The host does it, which is quicker than compiling a kernel.
void recode(const column& codes, std::span<const row_index> new_codes) {
    const std::size_t size = vector_of(codes.items).size();
    with_type(codes.items.type(), [&]<class T>(T) {
        for (std::size_t first = 0; first < size; first += rows_per_download) {
            std::vector<T> items =
                read_items<T>(codes.items, first, std::min(rows_per_download, size - first));
            for (T& code : items)
                if (code >= 0) code = static_cast<T>(new_codes[static_cast<std::size_t>(code)]);
            write_items(items, codes.items, first);
        }
    });
}

void download(const work_range& rows, std::vector<column> columns,
              const std::function<void(std::size_t column, const value_view& item)>& take) {
    std::vector<term*> expressions;
    for (column& each : columns) {
        if (is_known_on_host(each)) continue;
        expressions.push_back(&each.items);
        if (each.wholes) expressions.push_back(&*each.wholes);
    }
    store(rows, expressions);

    for (std::size_t number = 0; number < columns.size(); ++number) {
        const column& source = columns[number];
        if (is_known_on_host(source)) {
            for (std::size_t i = 0; i < rows.size; ++i)
                take(number, source.constant ? view_of(*source.constant) : value_view());
            continue;
        }
        for (std::size_t first = 0; first < rows.size; first += rows_per_download)
            download_some(source, first, std::min(rows_per_download, rows.size - first),
                          [&](const value_view& item) { take(number, item); });
    }
}

} // namespace vex::detail::sql
