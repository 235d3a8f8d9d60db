// A scan along an axis is a scan by key, whose keys are the numbers of the lines. On a CPU a transpose would
// cost many times more than the scan, so there the other axes have a kernel of their own.
#include "algorithms/axes/computed.hpp"
#include "algorithms/axes/line_order.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/fold.hpp"
#include "runtime/exchange/ranks.hpp"

#include <vexil/compiled/algorithms/lines.hpp>

#include <bit>
#include <cstring>

namespace vex::detail {
namespace {

struct line_scan {
    scan_kind kind;
    std::ptrdiff_t axis;
    callable op;
    std::vector<std::byte> init; ///< empty if there is none
};

const char* name_of_scan(scan_kind kind) {
    return kind == scan_kind::inclusive ? "inclusive_scan" : "exclusive_scan";
}

void scan_runs_of(const line_order& lines, const term& input, const term& output, const line_scan& how) {
    const void* const init = how.init.empty() ? nullptr : how.init.data();
    const std::size_t items = vector_of(output).size();
    if (items == lines.length()) return scan(how.kind, input, output, how.op, init);
    if (items == 0) return;
    scan_by_key(how.kind, {lines.line_numbers(items), input, {}, how.op}, output, init);
}

/// The items are matrices of that size, each of which lies on one device.
void scan_columns(const char* operation, term input, const term& result, const line_scan& how,
                  std::size_t rows, std::size_t columns) {
    constexpr std::size_t band_bytes = 4096;
    constexpr std::size_t cache_line_items = 16;
    constexpr std::size_t least_shared_items = 1 << 15;
    const type_ref& type = result.type();
    const std::size_t most_columns = divide_up(band_bytes, type->size);
    const layout shape = layout_finder(operation).target("output", result).input("input", input).find();

    bound_recipe kernel = plain_operator(type, how.op).code;
    kernel.constant("EXCLUSIVE", how.kind == scan_kind::exclusive).constant("MOST_COLUMNS", most_columns);
    if (!how.init.empty()) kernel.reader("init", type, scalar_term(type, how.init.data()));
    kernel.reader("value", type, input)
        .writer("result", type, result)
        .include("device/scan_column_chunks.cl");
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const work_range where = work_range::of(shape, part);
        if (where.size == 0) continue;
        const std::size_t matrices = where.size / rows / columns;
        const std::size_t cores =
            where.size < least_shared_items ? 1 : where.queue.device().traits().compute_units;
        const std::size_t band = std::min(
            most_columns, round_up(divide_up(columns, divide_up(cores, matrices)), cache_line_items));
        kernel.launch(where, {schedule::chunks, {}, variant_of(where.queue)}, "scan_column_chunks",
                      matrices * divide_up(columns, band), argument_list().add(rows).add(columns).add(band));
    }
}

void scan_lines(const char* operation, const term& input, const term& result, const line_scan& how) {
    const array_shape shape = shape_of(operation, input);
    const line_order lines(operation, shape, how.axis);
    const queue_list& queues = vector_of(result).shape().queues;
    const std::size_t axis = axis_named(operation, how.axis, shape.size());
    const std::size_t columns =
        items_in({shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()});
    const auto takes_chunks = [](const backend::command_queue& queue) {
        return schedule_of(queue) == schedule::chunks;
    };
    if (columns > 1 && (axis > 0 || queues.size() == 1) && std::ranges::all_of(queues, takes_chunks))
        return scan_columns(operation, input, result, how, lines.length(), columns);
    if (lines.has_one_line() || (lines.is_unchanged() && queues.size() == 1))
        return scan_runs_of(lines, input, result, how);

    const term moved = lines.is_unchanged() ? result : lines.scratch(result.type(), queues);
    lines.gather(input, moved);
    for_each_own_part(queues, [&](std::size_t part) {
        const term own = own_part_of(moved, part);
        scan_runs_of(lines, own, own, how);
    });
    if (!lines.is_unchanged()) lines.scatter(moved, array_term(result.type(), vector_of(result), shape));
}

template <class Narrow, class Wide>
void append_widened(const std::byte* number, std::vector<std::byte>& wide) {
    Narrow value{};
    std::memcpy(&value, number, sizeof value);
    const auto bytes = std::bit_cast<std::array<std::byte, sizeof(Wide)>>(Wide{value});
    wide.insert(wide.end(), bytes.begin(), bytes.end());
}

/// Gives 64 bits to each number of the value, which has 32.
std::vector<std::byte> widened_value(const type_info& number, const std::vector<std::byte>& value) {
    const auto append = number.kind == type_kind::real ? append_widened<float, double>
                        : number.kind == type_kind::signed_integer
                            ? append_widened<std::int32_t, std::int64_t>
                            : append_widened<std::uint32_t, std::uint64_t>;
    std::vector<std::byte> wide;
    for (std::size_t first = 0; first < value.size(); first += number.size)
        append(&value[first], wide);
    return wide;
}

class scanned_array final : public computed_array {
public:
    scanned_array(const type_ref& item, const array_shape& extents, const term& input, line_scan how)
        : computed_array(item, extents, {input}), how_(std::move(how)) {}

    void compute(const vector_storage& result) const override {
        scan_lines(name_of_scan(how_.kind), inputs.front(), vector_term(type, result), how_);
    }

    std::shared_ptr<const computed_array> widened_for(const type_info& output) const override {
        const type_ref wider = accumulator_for(type, output);
        const type_info& number = type->component ? *type->component : *type;
        if (wider->id == type->id || number.size != 4 ||
            how_.op->id != make_operator(standard_operator::sum, type)->id)
            return nullptr;
        line_scan how = how_;
        how.op = make_operator(standard_operator::sum, wider);
        how.init = widened_value(number, how.init);
        return std::make_shared<scanned_array>(wider, shape, inputs.front(), std::move(how));
    }

private:
    line_scan how_;
};

} // namespace

void add_line_scan(const collector& into, const type_ref& type, const term& input, std::ptrdiff_t axis,
                   scan_kind kind, const callable& op, const void* init) {
    const array_shape shape = shape_of(name_of_scan(kind), input);
    axis_named(name_of_scan(kind), axis, shape.size());
    const auto* const bytes = static_cast<const std::byte*>(init);
    const line_scan how{kind, axis, op, {bytes, bytes + (init == nullptr ? 0 : type->size)}};
    computed_array::add(into, std::make_shared<scanned_array>(type, shape, input, how));
}

} // namespace vex::detail
