// Integer keys as the points of a grid that just holds them, with an axis for each column. Points are
// numbered in the built-in order, so one 32-bit word can stand for a key.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace vex::detail {

/// Its terms point into it.
class key_grid {
public:
    /// Reads the keys, of which there is at least one, and blocks. Returns nothing if a column is no integer,
    /// or if the points are too many to number.
    static std::optional<key_grid> around(const term& keys, const layout& shape);

    /// For unsigned 64-bit keys. Returns nothing if the points are too many to number.
    static std::optional<key_grid> up_to(std::uint64_t greatest);

    std::size_t points() const { return points_; }

    term point_of(const term& keys) const;
    term key_at(const term& points) const;

private:
    struct axis {
        type_ref type;
        std::uint64_t low; ///< the bits of the least key
        std::uint32_t length;
        std::uint32_t stride = 1;
    };

    std::vector<axis> axes_;
    std::size_t points_ = 1;
};

} // namespace vex::detail
