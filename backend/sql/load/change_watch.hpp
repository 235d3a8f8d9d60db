// Notices when what is known about a database has gone out of date.
#pragma once

#include "sql/load/resident_tables.hpp"
#include "sql/parse/catalog.hpp"

namespace vex::detail::sql {

class change_watch {
public:
    change_watch(connection& sqlite, catalog& schema, resident_tables& tables)
        : sqlite_(sqlite), schema_(schema), tables_(tables) {}

    /// While it lasts, the connection sees one state of the database, which the caches agree with. Throws
    /// `obstructed` if the connection cannot promise that.
    using snapshot = std::unique_ptr<statement, void (*)(statement*)>;
    snapshot hold();

    /// Whether the last `hold` found a change.
    bool has_seen_change() const { return has_seen_change_; }

private:
    void drop_what_is_stale();

    connection& sqlite_;
    catalog& schema_;
    resident_tables& tables_;
    std::optional<statement> reading_;
    std::optional<data_version> version_; ///< nothing if the caches may go stale unnoticed
    int recompilations_ = 0;
    std::string settings_;
    bool has_seen_change_ = false;
    std::vector<row> temporary_version_;
};

} // namespace vex::detail::sql
