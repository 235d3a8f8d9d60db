#include "generate/kernel_files.hpp"

#include "base/text.hpp"
#include "generate/device_text.hpp"
#include "generate/dialects.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

const kernel_file* find_file(std::string_view path) {
    const auto files = kernel_files();
    const auto found = std::ranges::find(files, path, &kernel_file::path);
    return found == files.end() ? nullptr : &*found;
}

} // namespace

const kernel_file& kernel_file_at(std::string_view path) {
    const kernel_file* file = find_file(path);
    if (file == nullptr) throw error(formatted("there is no kernel file {}", path));
    return *file;
}

std::string includer::include(std::string_view path) {
    const kernel_file* file = nullptr;
    if (variant_ == file_variant::nvidia)
        file = find_file(formatted("{}.nvidia.cl", path.substr(0, path.rfind('.'))));
    if (file == nullptr) file = &kernel_file_at(path);
    if (!included_.insert(file->path).second) return {};

    std::string text = line_marker(1, file->path);
    std::size_t number = 0;
    for (const std::string_view line : lines_of(file->text)) {
        ++number;
        if (line.starts_with("#include \""))
            text += formatted("{}{}", include(quoted_part(line)), line_marker(number + 1, file->path));
        else
            text += formatted("{}\n", line);
    }
    return text;
}

std::string prelude(dialect language) {
    return includer(file_variant::portable).include(row_of(language).prelude);
}

} // namespace vex::detail
