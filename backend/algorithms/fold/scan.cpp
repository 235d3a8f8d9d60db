#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/scan_engine.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "terms/narrow_reals.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

#include <algorithm>
#include <cstring>

namespace vex::detail {
namespace {

template <class Real>
bool reals_agree(const void* first, const void* second) {
    return *static_cast<const Real*>(first) == *static_cast<const Real*>(second);
}

void scan_items(const char* operation, scan_kind kind, term& input, const term& output, const callable& op,
                const void* init) {
    layout_finder operands(operation);
    const layout shape = operands.target("output", output).input("input", input).find();
    shared_call(operation, shape.queues)
        .function(op.function)
        .value("the initial value", *output.type(), init);
    operands.size_targets(shape);

    alias_guard aliases;
    aliases.add_output(output, reach::own_index);
    aliases.protect(input, reach::own_index);
    scan(fold_of_values(plain_operator(computed_type(output.type()), op), input), scan_sink(kind, output),
         computed_value(*output.type(), init).get(), shape);
}

} // namespace

bool members_agree(const type_info& type, const void* first, const void* second) {
    const auto agree_from = [&](const type_info& member, std::size_t offset, std::size_t count) {
        for (; count > 0; --count, offset += member.size)
            if (!members_agree(member, static_cast<const std::byte*>(first) + offset,
                               static_cast<const std::byte*>(second) + offset))
                return false;
        return true;
    };
    if (type.kind == type_kind::real)
        return type.size == sizeof(float) ? reals_agree<float>(first, second)
                                          : reals_agree<double>(first, second);
    if (type.kind == type_kind::lanes) return agree_from(*type.component, 0, type.lane_count());
    if (type.fields.empty()) return std::memcmp(first, second, type.size) == 0;
    return std::ranges::all_of(type.fields, [&](const field_info& field) {
        return agree_from(*field.type, field.offset, field.count());
    });
}

void scan(scan_kind kind, term input, const term& output, const callable& op, const void* init) {
    const char* operation = kind == scan_kind::inclusive ? "inclusive_scan" : "exclusive_scan";
    if (op->facts.is_exact_sum) refuse_exact_plus(); // before the output is sized
    call_signature signature(operation, op);
    signature.add(input);
    signature.add(output);
    signature.add_bytes(init, output.type()->size);
    repeat_or_do(signature, [&] { scan_items(operation, kind, input, output, op, init); });
}

} // namespace vex::detail
