#include <vexil/mapreduce/print.hpp>

#include "base/file_handle.hpp"
#include "mapreduce/dataset.hpp"

namespace vex::detail::mapreduce {

void print_escaped(std::ostream& out, std::string_view string) {
    constexpr std::string_view special = "\t\n\r\\";
    constexpr std::string_view letters = "tnr\\";
    for (std::size_t at = 0; (at = string.find_first_of(special)) != std::string_view::npos;) {
        out << string.substr(0, at) << '\\' << letters[special.find(string[at])];
        string.remove_prefix(at + 1);
    }
    out << string;
}

void write_whole_file(const dataset_ref& records, const std::string& path,
                      const std::function<void(std::ostream&)>& write) {
    replace_file(records ? ranks_of(records->queues) : rank_group::lone(), path, write);
}

} // namespace vex::detail::mapreduce
