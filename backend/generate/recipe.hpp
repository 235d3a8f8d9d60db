// What one of the library's kernels is made from. The files hold the algorithm; the recipe binds the names
// that they leave open. Its digest keys the kernel cache, so a hit generates no text.
#pragma once

#include "core/short_list.hpp"
#include "generate/kernel_files.hpp"

#include <vexil/detail/expr_node.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace vex::detail {

/// Names must outlive the recipe. Each method's comment says what the kernel files can then use.
class recipe {
public:
    enum class role { constant, alias, reader, writer, function, file };

    struct ingredient {
        role what;
        std::string_view name;
        std::uint64_t number = 0;
        const type_info* type = nullptr;
        const expr_node* structure = nullptr;
        const function_info* function = nullptr;

        std::span<const slot> slots() const {
            if (structure == nullptr) return {};
            return what == role::writer ? structure->target_slots : structure->slots;
        }
    };

    /// The macro NAME.
    recipe& constant(std::string_view name, std::uint64_t value) { return add(role::constant, name, value); }

    /// The type NAME.
    recipe& alias(std::string_view name, const type_ref& type) {
        return add(role::alias, name, 0, hold(type));
    }

    /// `load_NAME(io, i)` and `load_NAME_pack(io, i, items)`, which evaluate the expression as a `type`.
    recipe& reader(std::string_view name, const type_ref& type, const expr& source) {
        return add(role::reader, name, 0, hold(type), hold(source));
    }

    /// `store_NAME(io, i, item)` and `store_NAME_pack(io, i, items)`, which assign a `type` to the lvalue.
    recipe& writer(std::string_view name, const type_ref& type, const expr& target) {
        return add(role::writer, name, 0, hold(type), hold(target));
    }

    /// `NAME(a, b)`, of two `type`s. Tuples are passed member by member unless the function takes them whole.
    recipe& function(std::string_view name, const type_ref& type, const function_ref& called) {
        return add(role::function, name, 0, hold(type), nullptr, hold(called));
    }

    /// Files follow all that is generated, in the order given.
    recipe& include(std::string_view path) { return add(role::file, path); }

    recipe& append(const recipe& other);
    std::span<const ingredient> ingredients() const { return {ingredients_.data(), ingredients_.size()}; }

    /// The value of a constant, or 0 if there is none.
    std::uint64_t value_of(std::string_view name) const;

    /// The operands of the readers and writers, in order: the kernel's last parameters.
    short_list<slot> slots() const;

    void hash(hasher& id) const;

private:
    recipe& add(role what, std::string_view name, std::uint64_t number = 0, const type_info* type = nullptr,
                const expr_node* structure = nullptr, const function_info* function = nullptr) {
        ingredients_.emplace_back() = {what, name, number, type, structure, function};
        return *this;
    }

    template <class T>
    const T* hold(const std::shared_ptr<const T>& description) {
        if (description.use_count() > 0) held_.emplace_back(description); // or else it is immortal
        return description.get();
    }

    short_list<ingredient, 40> ingredients_;
    short_list<std::shared_ptr<const void>, 24> held_; ///< what the ingredients point to
};

/// The parts of a program that depend on the device and on the user's settings.
struct program_setting {
    const device_traits& device;
    file_variant variant;
    std::string_view header;
    std::string_view options;
};

std::string write_program(const recipe& parts, const program_setting& setting);

} // namespace vex::detail
