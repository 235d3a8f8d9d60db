// Part of a kernel together with its data: a recipe whose readers and writers have operands.
#pragma once

#include "generate/recipe.hpp"
#include "launch/tuning.hpp"
#include "terms/operand.hpp"

#include <vexil/compiled/runtime/argument_list.hpp>

#include <string_view>

namespace vex::detail {

/// The items that one launch covers: a partition, or scratch on that partition's queue.
struct work_range {
    const backend::command_queue& queue;
    std::size_t part;
    std::size_t offset; ///< of the partition in the whole vector
    std::size_t size;

    static work_range of(const layout& shape, std::size_t part) {
        return {shape.queues[part], part, shape.offsets[part], shape.part_size(part)};
    }

    /// The first items of this one, at the positions that they have here.
    work_range prefix(std::size_t items) const { return {queue, part, offset, items}; }

    /// For other items on the same queue, whose positions count from 0.
    work_range resized(std::size_t items) const { return {queue, part, 0, items}; }
};

/// The methods are those of `recipe`.
class bound_recipe {
public:
    bound_recipe();

    bound_recipe& constant(std::string_view name, std::uint64_t value);
    bound_recipe& macros(std::string_view lines);
    bound_recipe& alias(std::string_view name, const type_ref& type);
    bound_recipe& variable(std::string_view name, const type_ref& type, std::size_t count);
    bound_recipe& function(std::string_view name, const type_ref& type, const callable& called);
    bound_recipe& include(std::string_view path);
    bound_recipe& instance(std::string_view path, std::size_t number);
    bound_recipe& reader(std::string_view name, const type_ref& type, const term& source);
    bound_recipe& formula(std::string_view name, const type_ref& type, const term& source,
                          std::initializer_list<type_ref> parameters);
    bound_recipe& writer(std::string_view name, const type_ref& type, const term& target);
    bound_recipe& append(const bound_recipe& other);
    void add_report() { parts_.add_report(); }

    /// Adds what the readers and writers move to `work`.
    void measure(workload& work) const;

    /// Whether a buffer that it writes is also one that it reads.
    bool overwrites_input(const work_range& where) const;

    /// Runs `entry`, whose file has been included, with `arguments` and then the operands.
    void launch(const work_range& where, const launch_plan& plan, std::string_view entry, std::size_t blocks,
                const argument_list& arguments) const;

private:
    void add_operand(const operand& bound);
    void add_operands(const term& source);
    void add_formulas(std::size_t first);

    recipe parts_;
    short_list<operand> operands_;
};

} // namespace vex::detail
