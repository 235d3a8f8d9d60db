// A SQLite database whose queries run on devices.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/sql/result.hpp>
#include <vexil/sql/table.hpp>

#include <functional>

struct sqlite3;

namespace vex::sql {

/// The limits within which a database runs its queries.
struct options {
    /// The bytes for columns and joins on each device; 0 for half its memory. Larger tables go in chunks.
    std::size_t memory = 0;

    /// Throw not_on_device, and let SQLite run nothing: neither what the devices cannot, nor a quick look-up.
    bool device_only = false;
};

/// Opens the devices, and gives their queues.
using queue_source = std::function<std::vector<backend::command_queue>()>;

/// It never writes to the database. One thread at a time may use it.
class database {
public:
    /// Opens an existing file, to read only.
    database(const std::vector<backend::command_queue>& queues, const std::string& path, options chosen = {});

    /// Borrows a connection, which must stay open for as long as this object lives.
    database(const std::vector<backend::command_queue>& queues, sqlite3* borrowed, options chosen = {});

    /// These two open the devices only when a query or a load first needs them.
    database(queue_source open_queues, const std::string& path, options chosen = {});
    database(queue_source open_queues, sqlite3* borrowed, options chosen = {});

    database(database&&) noexcept;
    database& operator=(database&&) noexcept;
    ~database();

    /// Runs one statement. `parameters` are bound in SQLite's numbering, named ones too. The columns that it
    /// reads stay on the devices until the database changes or the budget is needed.
    result query(std::string_view statement, const row& parameters = {});

    /// Makes some columns of a table resident, or all if none is named, and returns them.
    table load_table(std::string_view name, const std::vector<std::string>& columns = {});

    /// Has SQLite run any SELECT, and streams its rows to the devices.
    table load(std::string_view select, const row& parameters = {});

    /// The bytes of resident columns on the device that holds most.
    std::size_t resident_bytes() const;

private:
    class state;
    detail::checked<std::unique_ptr<state>> state_;
};

} // namespace vex::sql
