// The compiled side of MapReduce.
#pragma once

#include <vexil/mapreduce/job.hpp>
#include <vexil/mapreduce/text.hpp>

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

namespace vex::detail::mapreduce {

struct dataset;

/// Null has no records and no devices.
using dataset_ref = std::shared_ptr<const dataset>;

/// The bytes of the key and of the value.
struct raw_record {
    std::string_view key;
    std::string_view value;
};

/// Each call gives the next record, which lasts until the call after. It must not be called too often.
using record_reader = std::function<raw_record()>;

std::size_t size_of(const dataset_ref& records);
record_reader read_records(const dataset_ref& records);

dataset_ref upload_records(const queue_list& queues, const type_ref& key, const type_ref& value,
                           std::size_t size, const record_reader& next);

enum class record_side { key, value };

/// The column has a fixed size.
void load_column(const dataset_ref& records, record_side side, vector_storage& into);

/// With no source, the arguments are all that a map gets.
struct job_input {
    std::variant<std::monostate, const text*, const text_files*, dataset_ref> source;
    std::vector<term> arguments;
};

enum class job_mode { map, group, reduce };

struct job_output {
    dataset_ref records;
    dataset_ref group_sizes{}; ///< in the mode `group`
};

job_output run_job(job_mode mode, const job_info& job, const job_input& input);

/// Replaces the file with all that `write` prints, or else leaves it alone. Every rank that holds the
/// records prints, and the first one's text is kept.
void write_whole_file(const dataset_ref& records, const std::string& path,
                      const std::function<void(std::ostream&)>& write);

} // namespace vex::detail::mapreduce
