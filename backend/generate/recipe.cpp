// A program is the user's part (prelude, header, structs, functions) and then the library's (constants,
// hooks, files). Only the first can see the user's names, and where both parts declare one name, the user's
// is renamed, so our files may use plain words.
#include "generate/recipe.hpp"

#include "base/text.hpp"
#include "generate/device_text.hpp"
#include "generate/dialects.hpp"
#include "generate/macro_scopes.hpp"
#include "generate/prelude.hpp"

#include <vexil/backend/source_generator.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>

namespace vex::detail {
namespace {

/// Directives that keep the user's part and the library's apart.
struct separation {
    std::string before_user;
    std::string before_library;
};

separation separate(const std::string& user, const std::string& library) {
    const identifiers ours = scan_identifiers(library);
    const identifiers theirs = scan_identifiers(user);

    separation directives;
    for (const std::string& name : theirs.declared) {
        if (!ours.declared.contains(name) && !ours.macros.contains(name)) continue;
        directives.before_user += formatted("#define {} users_{}\n", name, name);
        directives.before_library += formatted("#undef {}\n", name);
    }
    return directives;
}

} // namespace

recipe& recipe::append(const recipe& other) {
    ingredients_.insert(ingredients_.end(), other.ingredients_.begin(), other.ingredients_.end());
    held_.insert(held_.end(), other.held_.begin(), other.held_.end());
    slots_.insert(slots_.end(), other.slots_.begin(), other.slots_.end());
    checks_indices_ = checks_indices_ || other.checks_indices_;
    return *this;
}

std::uint64_t recipe::value_of(std::string_view name) const {
    const auto found = std::ranges::find(ingredients_, name, &ingredient::name);
    return found == ingredients_.end() ? 0 : found->number;
}

void recipe::hash(hasher& id) const {
    for (const ingredient& part : ingredients_) {
        // Names are ours, and few, so 64 bits tell them apart.
        id.add(XXH3_64bits(part.name.data(), part.name.size()) + static_cast<unsigned>(part.what));
        if (part.what == role::constant || part.number != 0) id.add(part.number);
        if (part.type != nullptr) id.add(part.type->id);
        if (part.structure != nullptr) id.add(part.structure->id);
        if (part.function != nullptr) id.add(part.function->id);
    }
    for (std::size_t n = 0; n < slots_.size(); ++n) {
        if (slots_[n].repeats != 0 || slots_[n].constant != 0)
            id.add(n).add(slots_[n].repeats).add(slots_[n].constant);
        if (slots_[n].scalar != passing::by_value) id.add(~n).add(static_cast<unsigned>(slots_[n].scalar));
        if (slots_[n].map.from == coordinates::none) continue;
        for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 2>>(slots_[n].map))
            id.add(n).add(word);
    }
}

std::string write_program(const recipe& parts, const program_setting& setting) {
    backend::source_generator user(setting.device, formatted("{}{}\n", header_mark, setting.header));

    std::string library = line_marker(1, "constants");
    for (const recipe::ingredient& part : parts.ingredients()) {
        if (part.what == recipe::role::constant)
            library += formatted("#define {} {}\n", part.name, part.number);
        if (part.what == recipe::role::macros) library += part.name;
    }

    includer files(setting.variant);
    library += files.include(row_of(setting.device.language).vocabulary);
    library += files.include("thread/pack.cl");
    library += line_marker(1, "hooks") + write_hooks(parts, user, setting.device.language);

    // These are kept apart, since their words might be taken for built-ins.
    std::string algorithm;
    for (const recipe::ingredient& part : parts.ingredients()) {
        if (part.what == recipe::role::file) algorithm += files.include(part.name);
        if (part.what == recipe::role::instance)
            algorithm += formatted("#define OWN(name) name##{0}\n#define OWN_PACK(name) "
                                   "name##{0}_pack\n{1}#undef OWN\n#undef OWN_PACK\n",
                                   part.number, includer(setting.variant).include(part.name));
    }

    const std::string user_text = user.str();
    const separation directives = separate(user_text, library + algorithm);
    return complete_prelude(formatted("{}{}{}\n{}{}{}", prelude(setting.device.language),
                                      directives.before_user, user_text, directives.before_library,
                                      last_macro_scope, library),
                            setting.options, algorithm);
}

} // namespace vex::detail
