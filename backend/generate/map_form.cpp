#include "generate/map_form.hpp"

#include "base/text.hpp"

#include <array>

namespace vex::detail {

std::string name_of(map_number number, unsigned axis, std::size_t slot) {
    constexpr std::array names{"start", "length", "reciprocal", "shift", "stride", "first", "step", "extent"};
    return formatted("arg{}_{}{}", slot, names.at(static_cast<std::size_t>(number)), axis);
}

std::string define_map(const std::string& name, const map_form& form, std::size_t slot) {
    using enum map_number;
    const char* type = form.is_narrow ? "int" : "long";
    std::string body = formatted("    {} at = io->{};\n", type, name_of(start, 0, slot));
    for (unsigned axis = form.axes; axis-- > 0;) {
        const auto the = [&](map_number number) {
            return "io->" + name_of(number, axis, number == stride ? slot - form.follows : slot);
        };
        std::string place =
            form.from == coordinates::placed && axis + 1 < form.axes ? formatted("io->place[{}]", axis) : "i";
        if (form.from == coordinates::divided && axis > 0) {
            place = formatted("place{}", axis);
            body += formatted("    const {0} {1} = {0}_remainder(&i, {2}, {3}, {4});\n", type, place,
                              the(length), the(reciprocal), the(shift));
        }
        if (form.has_step(axis)) place += " * " + the(step);
        if (form.has_edges(axis)) {
            constexpr std::array functions{"", "", "wrapped", "clamped", "mirrored", "beyond"};
            place = formatted("{}_{}({} + {}, {})", functions.at(static_cast<std::size_t>(form.rule(axis))),
                              type, the(first), place, the(extent));
        }
        if (form.has_stride(axis)) place += " * " + the(stride);
        if (form.rule(axis) != axis_rule::still) body += formatted("    at += {};\n", place);
    }
    return formatted("DEVICE {0} {1}(const operands* io, {0} i) {{\n{2}    return at;\n}}\n", type, name,
                     body);
}

} // namespace vex::detail
