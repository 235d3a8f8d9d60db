// What one of the library's kernels is made from. The files hold the algorithm; the recipe binds the names
// that they leave open. Its digest keys the kernel cache, so a hit generates no text.
#pragma once

#include "base/sizes.hpp"
#include "generate/kernel_files.hpp"
#include "generate/map_form.hpp"

#include <vexil/backend/source_generator.hpp>
#include <vexil/compiled/describe/expr_node.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace vex::detail {

/// Names must outlive the recipe. Each method's comment says what the kernel files can then use.
class recipe {
public:
    enum class role {
        constant,
        macros,
        alias,
        variable,
        reader,
        parameter,
        formula,
        derived,
        writer,
        function,
        file,
        instance
    };

    struct ingredient {
        role what;
        std::string_view name;
        std::uint64_t number = 0;
        const type_info* type = nullptr;
        const expr_node* structure = nullptr;
        const function_info* function = nullptr;
    };

    /// How a kernel gets a scalar.
    enum class passing : std::uint8_t { by_value, by_address, by_formula };

    /// What the text depends on in an operand.
    struct slot {
        std::uint32_t repeats =
            0; ///< if not 0, the slot that many before has the same data, and serves for both
        std::uint32_t constant = 0; ///< the value of a leaf of that kind
        map_form map{};
        passing scalar = passing::by_value;
    };

    /// The macro NAME.
    recipe& constant(std::string_view name, std::uint64_t value) { return add(role::constant, name, value); }

    /// Lines of `#define`, for what is no single number, such as a table.
    recipe& macros(std::string_view lines) { return add(role::macros, lines); }

    /// The type NAME.
    recipe& alias(std::string_view name, const type_ref& type) {
        return add(role::alias, name, 0, hold(type));
    }

    /// `io->NAME`, an array that the kernel fills and that leaves of the kind `variable` read.
    recipe& variable(std::string_view name, const type_ref& type, std::size_t count) {
        return add(role::variable, name, count, hold(type));
    }

    /// `load_NAME(io, i)` and `load_NAME_pack(io, i, items)`, which evaluate the expression as a `type`.
    recipe& reader(std::string_view name, const type_ref& type, const expr& source) {
        return add(role::reader, name, 0, hold(type), hold(source));
    }

    /// `NAME(io, i, p0, p1...)`, the same for an expression with parameters of these types.
    recipe& formula(std::string_view name, const type_ref& type, const expr& source,
                    std::initializer_list<type_ref> parameters) {
        for (const type_ref& each : parameters)
            add(role::parameter, name, 0, hold(each));
        return add(role::formula, name, 0, hold(type), hold(source));
    }

    /// The formula of the scalar in an earlier slot. A kernel works it out as it binds its operands.
    recipe& derived(std::size_t scalar, const type_ref& type, const expr& source) {
        slots_[scalar].scalar = passing::by_formula;
        return add(role::derived, "", slots_.size() - scalar, hold(type), hold(source));
    }

    /// `store_NAME(io, i, item)` and `store_NAME_pack(io, i, items)`, which assign a `type` to the lvalue.
    recipe& writer(std::string_view name, const type_ref& type, const expr& target) {
        return add(role::writer, name, 0, hold(type), hold(target));
    }

    /// `NAME(io, a, b)`, of two `type`s. Tuples are passed member by member unless the function takes them
    /// whole. `captures`, unless it is null, is a tuple of further arguments.
    recipe& function(std::string_view name, const type_ref& type, const function_ref& called,
                     const expr& captures = {}) {
        return add(role::function, name, 0, hold(type), hold(captures), hold(called));
    }

    /// Files follow all that is generated, in the order given.
    recipe& include(std::string_view path) { return add(role::file, path); }

    /// A file that may be given several times. In it, `OWN(name)` is the name with this number after it, and
    /// `OWN_PACK(name)` that of the same hook for packs.
    recipe& instance(std::string_view path, std::size_t number) { return add(role::instance, path, number); }

    recipe& append(const recipe& other);
    std::span<const ingredient> ingredients() const { return {ingredients_.data(), ingredients_.size()}; }

    /// The value of a constant, or 0 if there is none.
    std::uint64_t value_of(std::string_view name) const;

    /// Those of all the expressions, in order. Their operands are the kernel's last parameters.
    std::span<const slot> slots() const { return {slots_.data(), slots_.size()}; }
    slot& slot_at(std::size_t number) { return slots_[number]; }

    bool checks_indices() const { return checks_indices_; }

    /// Gives the kernel `io->bad_index`, whatever its expressions do.
    void add_report() { checks_indices_ = true; }

    void hash(hasher& id) const;

private:
    recipe& add(role what, std::string_view name, std::uint64_t number = 0, const type_info* type = nullptr,
                const expr_node* structure = nullptr, const function_info* function = nullptr) {
        ingredients_.emplace_back() = {what, name, number, type, structure, function};
        if (structure == nullptr) return *this;
        slots_.resize(slots_.size() + structure->slots);
        checks_indices_ = checks_indices_ || structure->checks_indices;
        return *this;
    }

    template <class T>
    const T* hold(const std::shared_ptr<const T>& description) {
        if (description.use_count() > 0) held_.emplace_back(description); // or else it is immortal
        return description.get();
    }

    short_list<ingredient, 40> ingredients_;
    short_list<std::shared_ptr<const void>, 24> held_; ///< what the ingredients point to
    short_list<slot> slots_;
    bool checks_indices_ = false;
};

/// The parts of a program that depend on the device and on the user's settings.
struct program_setting {
    const device_traits& device;
    file_variant variant;
    std::string_view header;
    std::string_view options;
};

std::string write_program(const recipe& parts, const program_setting& setting);

/// Writes the hooks of a recipe, and what they stand on; see program_hooks.hpp. The user's types and
/// functions that they mention are defined in `user`.
std::string write_hooks(const recipe& parts, backend::source_generator& user, dialect language);

} // namespace vex::detail
