// Part of a kernel together with its data: a recipe whose readers and writers have operands.
#pragma once

#include "engines/tuning.hpp"
#include "generate/recipe.hpp"

#include <vexil/detail/argument_list.hpp>
#include <vexil/detail/term.hpp>

#include <string_view>

namespace vex::detail {

/// The items that one launch covers: a partition, or scratch on that partition's queue.
struct site {
    const backend::command_queue& queue;
    std::size_t part;
    std::size_t offset; ///< of the partition in the whole vector
    std::size_t size;

    static site of(const layout& shape, std::size_t part) {
        return {shape.queues[part], part, shape.offsets[part], shape.part_size(part)};
    }

    /// The first items of this one, at the positions that they have here.
    site prefix(std::size_t items) const { return {queue, part, offset, items}; }

    /// For other items on the same queue, whose positions count from 0.
    site resized(std::size_t items) const { return {queue, part, 0, items}; }
};

/// The methods are those of `recipe`.
class fragment {
public:
    fragment();

    fragment& constant(std::string_view name, std::uint64_t value);
    fragment& alias(std::string_view name, const type_ref& type);
    fragment& function(std::string_view name, const type_ref& type, const function_ref& called);
    fragment& include(std::string_view path);
    fragment& reader(std::string_view name, const type_ref& type, const term& source);
    fragment& writer(std::string_view name, const type_ref& type, const term& target);
    fragment& append(const fragment& other);

    /// Adds what the readers and writers move to `work`.
    void measure(workload& work) const;

    /// Whether a buffer that it writes is also one that it reads.
    bool overwrites_input(const site& where) const;

    /// Runs `entry`, whose file has been included, with `arguments` and then the operands.
    void launch(const site& where, const launch_plan& plan, std::string_view entry, std::size_t blocks,
                const argument_list& arguments) const;

private:
    recipe parts_;
    short_list<operand> operands_;
};

} // namespace vex::detail
