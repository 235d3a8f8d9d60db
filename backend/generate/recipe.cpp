// A program is the user's part (prelude, header, structs, functions) and then the library's (constants,
// hooks, files). Only the first can see the user's names, and where both parts declare one name, the user's
// is renamed, so our files may use plain words.
#include "generate/recipe.hpp"

#include "core/concat.hpp"
#include "generate/device_text.hpp"
#include "generate/hook_writer.hpp"
#include "generate/prelude.hpp"

#include <vexil/backend/source_generator.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <iterator>

namespace vex::detail {
namespace {

/// Directives that keep the user's part and the library's apart.
struct separation {
    std::string before_user;
    std::string before_library;
};

separation separate(const std::string& user, std::string_view options, const std::string& library) {
    const identifiers ours = scan_identifiers(library);
    const identifiers theirs = scan_identifiers(user);

    separation directives;
    for (const std::string& name : theirs.declared) {
        if (!ours.declared.contains(name) && !ours.macros.contains(name)) continue;
        directives.before_user += concat("#define ", name, " users_", name, "\n");
        directives.before_library += concat("#undef ", name, "\n");
    }
    // The earlier meaning comes back, because PoCL's built-ins are macros.
    for (const std::string& name : theirs.macros) {
        if (!ours.used.contains(name)) continue;
        directives.before_user.insert(0, concat("#pragma push_macro(\"", name, "\")\n"));
        directives.before_library += concat("#undef ", name, "\n#pragma pop_macro(\"", name, "\")\n");
    }
    for (const auto& [name, definition] : macros_in_options(options))
        if (ours.used.contains(name)) directives.before_library += concat("#undef ", name, "\n");
    return directives;
}

} // namespace

recipe& recipe::append(const recipe& other) {
    ingredients_.insert(ingredients_.end(), other.ingredients_.begin(), other.ingredients_.end());
    held_.insert(held_.end(), other.held_.begin(), other.held_.end());
    return *this;
}

std::uint64_t recipe::value_of(std::string_view name) const {
    const auto found = std::ranges::find(ingredients_, name, &ingredient::name);
    return found == ingredients_.end() ? 0 : found->number;
}

short_list<slot> recipe::slots() const {
    short_list<slot> all;
    for (const ingredient& part : ingredients_)
        std::ranges::copy(part.slots(), std::back_inserter(all));
    return all;
}

void recipe::hash(hasher& id) const {
    for (const ingredient& part : ingredients_) {
        // Names are ours, and few, so 64 bits tell them apart.
        id.add(XXH3_64bits(part.name.data(), part.name.size()) + static_cast<unsigned>(part.what));
        if (part.what == role::constant) id.add(part.number);
        if (part.type != nullptr) id.add(part.type->id);
        if (part.structure != nullptr) id.add(part.structure->id);
        if (part.function != nullptr) id.add(part.function->id);
    }
}

std::string write_program(const recipe& parts, const program_setting& setting) {
    const bool is_cuda = setting.device.language == dialect::cuda;
    const std::string header =
        setting.header.empty() ? "" : concat(line_marker(1, "program header"), setting.header, "\n");
    backend::source_generator user(setting.device, header);

    std::string library = line_marker(1, "constants");
    for (const recipe::ingredient& part : parts.ingredients())
        if (part.what == recipe::role::constant)
            library += concat("#define ", part.name, " ", part.number, "\n");

    includer files(setting.variant);
    library += files.include(is_cuda ? "dialect/cuda.cl" : "dialect/opencl.cl");
    library += files.include("thread/pack.cl");
    library += line_marker(1, "hooks") + write_hooks(parts, user);

    // These need nothing on demand, and are not searched for it: their words might be taken for built-ins.
    std::string algorithm;
    for (const recipe::ingredient& part : parts.ingredients())
        if (part.what == recipe::role::file) algorithm += files.include(part.name);

    const std::string user_text = user.str();
    const separation directives = separate(user_text, setting.options, library + algorithm);
    return complete_prelude(concat(prelude(setting.device.language), directives.before_user, user_text, "\n",
                                   directives.before_library, library),
                            setting.options) +
           algorithm;
}

} // namespace vex::detail
