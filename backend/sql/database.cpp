#include <vexil/sql/database.hpp>

#include "files/words.hpp"
#include "sql/load/change_watch.hpp"
#include "sql/load/row_reader.hpp"
#include "sql/run/execute.hpp"
#include "sql/run/foresight.hpp"

#include <numeric>

namespace vex::sql {

using namespace detail::sql;
using detail::formatted;

namespace {

constexpr int status_read_only = 8;
constexpr int status_range = 25;

// The rows of a SELECT, whose number is not known, are dealt to the devices in stretches of this many.
constexpr std::size_t rows_per_stretch = std::size_t{1} << 22;

std::string counted(std::size_t count, const char* noun) {
    return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

answer run_in_sqlite(statement& query, const std::string& reason) {
    bool has_row = query.step(); // only now are the names final
    answer rows{query.names(), {}, false, formatted("Ran in SQLite: {}.", reason)};
    rows.columns.resize(rows.names.size());
    for (; has_row; has_row = query.step())
        for (std::size_t column = 0; column < rows.columns.size(); ++column)
            rows.columns[column].push_back(query[column]);
    return rows;
}

std::vector<std::size_t> column_numbers(const table_schema& table, const std::vector<std::string>& names) {
    std::vector<std::size_t> numbers(names.empty() ? table.columns.size() : 0);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (const std::string& name : names) {
        const std::optional<std::size_t> number = table.find(detail::lower_case(name));
        if (!number) decline("{} has no column {}", table.name, name);
        numbers.push_back(*number);
    }
    return numbers;
}

std::string select_of(std::string_view table, std::vector<std::string> columns) {
    for (std::string& name : columns)
        name = formatted("t.{} AS {}", quoted_name(name), quoted_name(name));
    return formatted("SELECT {} FROM {} AS t NOT INDEXED",
                     columns.empty() ? "*" : detail::join(columns, ", "), quoted_name(table));
}

} // namespace

class database::state {
public:
    state(queue_source open_queues, connection sqlite, const options& chosen)
        : sqlite_(std::move(sqlite)), device_only_(chosen.device_only),
          tables_(sqlite_, std::move(open_queues), chosen.memory) {}

    state(const detail::queue_list& queues, connection sqlite, const options& chosen)
        : state([queues] { return queues; }, std::move(sqlite), chosen) {
        tables_.queues();
    }

    answer query(std::string_view text, const row& parameters) {
        statement in_sqlite = prepare(text, parameters);
        std::string reason;
        try {
            return run_on_devices(text, parameters, in_sqlite);
        } catch (const declined& refusal) {
            reason = refusal.what();
        } catch (const backend::out_of_memory&) {
            tables_.forget();
            reason = "a device ran out of memory";
        }
        if (device_only_) throw not_on_device(formatted("the query cannot run on the device: {}", reason));
        return run_in_sqlite(in_sqlite, reason);
    }

    // Where the connection keeps the columns from being resident, SQLite says what they hold, or why it will
    // not.
    loaded_rows load_table(std::string_view name, const std::vector<std::string>& columns) try {
        return make_resident(name, columns);
    } catch (const obstructed&) {
        return load(select_of(name, columns), {});
    } catch (const error& failure) {
        if (is_final(failure)) throw;
        return load(select_of(name, columns), {});
    }

    loaded_rows load(std::string_view select, const row& parameters) {
        statement in_sqlite = prepare(select, parameters);
        loaded_rows rows{tables_.queues(), in_sqlite.names(), {}};
        for (row_reader reader(std::move(in_sqlite), rows.names); reader.has_more();)
            rows.stretches.push_back(reader.read(rows.queues[rows.stretches.size() % rows.queues.size()],
                                                 rows_per_stretch, std::numeric_limits<std::size_t>::max()));
        return rows;
    }

    std::size_t resident_bytes() const { return tables_.bytes(); }

private:
    loaded_rows make_resident(std::string_view name, const std::vector<std::string>& columns) {
        const change_watch::snapshot still = watch_.hold();
        const table_schema& table = schema_.table(detail::lower_case(name));
        const std::vector<std::size_t> numbers = column_numbers(table, columns);
        schema_.require_readable(table, numbers);
        const auto pool_limits = tables_.limit_pools();
        auto stretches = tables_.stretches(table, numbers, placement::spread);
        if (!stretches) decline("those columns of {} are over the memory budget", table.name);

        loaded_rows rows{tables_.queues(), {}, *std::move(stretches)};
        for (const std::size_t number : numbers)
            rows.names.push_back(table.columns[number].name);
        return rows;
    }

    statement prepare(std::string_view text, const row& parameters) const {
        statement prepared = sqlite_.prepare(text);
        if (!prepared.is_read_only())
            throw error("the statement would write to the database", status_read_only);
        if (prepared.parameter_count() != parameters.size())
            throw error(formatted("the statement has {}, but got {}",
                                  counted(prepared.parameter_count(), "parameter"), parameters.size()),
                        status_range);
        prepared.bind(parameters);
        return prepared;
    }

    answer run_on_devices(std::string_view text, const row& parameters, statement& in_sqlite) {
        const select_syntax select = parse_select(text);
        const change_watch::snapshot still = watch_.hold();
        if (watch_.has_seen_change()) in_sqlite = prepare(text, parameters); // its schema may have been stale
        try {
            const query_plan plan = make_plan(select, schema_);
            require_runnable(plan);
            if (!device_only_ && !is_resident(plan, tables_))
                decline_if_sqlite_reads_little(plan, sqlite_.plan_of(text, parameters));
            for (const backend::command_queue& queue : tables_.queues())
                if (!queue.device().traits().has_doubles)
                    decline("{} has no doubles", queue.device().traits().name);

            const auto pool_limits = tables_.limit_pools();
            executor devices(sqlite_, parameters, tables_, summation_of_sqlite());
            std::vector<value_list> columns = devices.answer(plan);
            return {in_sqlite.names(), std::move(columns), true, explain_devices(devices.chunks())};
        } catch (const error& failure) {
            // SQLite itself may never come to the row or the constant that failed.
            if (is_final(failure)) throw;
            decline("{}", failure.what());
        }
    }

    std::string explain_devices(std::size_t chunks) {
        const detail::queue_list& queues = tables_.queues();
        const std::size_t loaded = tables_.columns_loaded();
        return formatted(
            "Ran on {}: {}.",
            queues.size() == 1 ? queues[0].device().traits().name : counted(queues.size(), "device"),
            chunks > 0 ? formatted("a table over the memory budget was read in {}", counted(chunks, "chunk"))
            : loaded > 0 ? formatted("it loaded {}", counted(loaded, "column"))
                         : "its columns were resident");
    }

    connection sqlite_;
    bool device_only_;
    catalog schema_{sqlite_};
    resident_tables tables_;
    change_watch watch_{sqlite_, schema_, tables_};
};

database::database(const std::vector<backend::command_queue>& queues, const std::string& path, options chosen)
    : state_(std::make_unique<state>(queues, connection(path), chosen)) {}

database::database(const std::vector<backend::command_queue>& queues, sqlite3* borrowed, options chosen)
    : state_(std::make_unique<state>(queues, connection(borrowed), chosen)) {}

database::database(queue_source open_queues, const std::string& path, options chosen)
    : state_(std::make_unique<state>(std::move(open_queues), connection(path), chosen)) {}

database::database(queue_source open_queues, sqlite3* borrowed, options chosen)
    : state_(std::make_unique<state>(std::move(open_queues), connection(borrowed), chosen)) {}

database::database(database&&) noexcept = default;
database& database::operator=(database&&) noexcept = default;
database::~database() = default;

result database::query(std::string_view statement, const row& parameters) {
    return result(std::make_shared<answer>(state_->query(statement, parameters)));
}

table database::load_table(std::string_view name, const std::vector<std::string>& columns) try {
    return table(std::make_shared<loaded_rows>(state_->load_table(name, columns)));
} catch (const declined& reason) {
    throw vex::error(formatted("load_table: {}", reason.what()));
}

table database::load(std::string_view select, const row& parameters) try {
    return table(std::make_shared<loaded_rows>(state_->load(select, parameters)));
} catch (const declined& reason) {
    throw vex::error(formatted("load: {}", reason.what()));
}

std::size_t database::resident_bytes() const {
    return state_->resident_bytes();
}

} // namespace vex::sql
