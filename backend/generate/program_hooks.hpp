// What all the hooks of one program have in common: the names of the user's types and functions, the kernel's
// parameters, and the helper functions that expressions call. Operand n is `io->argN`.
#pragma once

#include "generate/recipe.hpp"
#include "generate/vocabulary.hpp"

#include <vexil/backend/source_generator.hpp>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace vex::detail {

class program_hooks final : public vocabulary {
public:
    /// What the hooks do with an operand. They fill it in as they are written.
    struct use {
        const expr_node* leaf = nullptr;
        bool is_written = false;
        bool is_swept = false; ///< item i is read for index i, so it is worth prefetching
        bool is_in_constant_memory = false;
    };

    /// The user's types and functions are defined in `user`.
    program_hooks(const recipe& parts, backend::source_generator& user, dialect language)
        : parts_(parts), user_(user), language_(language), uses_(parts.slots().size()) {}

    std::string type(const type_info& described) override;
    std::string function(const function_ref& described) override { return user_.define(described); }

    /// The name of a union of PACK items, which has read_ and write_ functions.
    std::string pack_type(const type_info& item);

    /// An OpenCL compiler for a CPU makes no vector calls by itself, but has built-ins for eight lanes.
    bool calls_in_eights() const { return language_ == dialect::opencl && parts_.value_of("ON_HOST") != 0; }
    bool has_packs_of_eights() const { return parts_.value_of("PACK") % 8 == 0; }

    /// A CPU's vector and lone instructions differ where a count is too large. OpenCL C takes its low bits.
    bool must_mask_shifts() const { return language_ == dialect::cpu; }

    use& use_of(std::size_t slot) { return uses_[slot]; }
    std::uint32_t constant_in(std::size_t slot) const { return parts_.slots()[slot].constant; }
    std::string pointer_type(std::size_t slot);

    const map_form& map_of(std::size_t slot) const { return parts_.slots()[slot].map; }
    bool is_on_host() const { return parts_.value_of("ON_HOST") != 0; }

    /// The address of a vector's first item, and what its map makes of an index.
    std::string address_of(std::size_t slot) const;
    std::string mapped(std::size_t slot, const std::string& index);

    /// The name of the helper with this key. The first call writes it, with `define(name)`.
    std::string helper(const std::string& key, const std::function<std::string(const std::string&)>& define);

    /// What must precede the hooks, once they are written: `operands`, OPERANDS, BIND_OPERANDS, the pack
    /// types, `prefetch_inputs` and the helpers.
    std::string declarations();

    /// What must follow the hooks: if some scalars have formulas, a BIND_OPERANDS that calls `derive_argN`.
    const std::string& binding() const { return binding_; }

private:
    std::string declare_operands();
    std::string define_prefetch();

    const recipe& parts_;
    backend::source_generator& user_;
    dialect language_;
    std::vector<use> uses_;
    std::map<std::string, std::string> aliases_;
    std::map<std::string, std::string> packs_; ///< their definitions, by name
    std::map<std::string, std::string> helper_names_;
    std::string helpers_;
    std::string binding_;
};

} // namespace vex::detail
