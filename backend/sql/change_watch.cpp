#include "sql/change_watch.hpp"

namespace vex::detail::sql {

change_watch::snapshot change_watch::hold() {
    if (!reading_) reading_ = sqlite_.prepare("SELECT count(*) FROM main.sqlite_master");
    snapshot held_still(&*reading_, [](statement* read) { read->reset(); });
    reading_->step();
    drop_what_is_stale();
    tables_.begin_query();
    return held_still;
}

// A recompilation tells of a new schema, function or whole database. One that a temporary table explains
// leaves the columns alone.
void change_watch::drop_what_is_stale() {
    const data_version now = sqlite_.version();
    const int earlier = std::exchange(recompilations_, reading_->recompilations());
    has_seen_change_ = version_ != now || earlier != recompilations_ || sqlite_.may_change_unseen();
    if (!has_seen_change_) return;

    const bool has_same_data = std::exchange(version_, std::nullopt) == now && !sqlite_.may_change_unseen();
    schema_.forget();
    const std::vector<row> before =
        std::exchange(temporary_version_, sqlite_.rows("PRAGMA temp.schema_version"));
    if (!has_same_data || before == temporary_version_) tables_.forget();
    if (!sqlite_.may_change_unseen()) version_ = now;
}

} // namespace vex::detail::sql
