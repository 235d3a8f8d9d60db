#include "sql/load/change_watch.hpp"

namespace vex::detail::sql {

change_watch::snapshot change_watch::hold() try {
    if (!reading_) reading_ = sqlite_.prepare("SELECT 1 FROM main.sqlite_master");
    if (!reading_->step()) {
        reading_.reset(); // an authorizer may have emptied it, and may relent unnoticed
        version_.reset();
        throw obstructed("the main database shows no tables");
    }
    snapshot held_still(&*reading_, [](statement* read) { read->reset(); });
    if (sqlite_.reads_uncommitted()) throw obstructed("the connection reads others' uncommitted rows");
    drop_what_is_stale();
    if (sqlite_.is_shared()) schema_.forget_permissions();
    tables_.begin_query();
    return held_still;
} catch (const vex::sql::error& failure) {
    if (is_final(failure)) throw;
    throw obstructed(failure.what());
}

// A recompilation tells of a new schema, function or whole database. One that a temporary table explains
// leaves stored columns alone.
void change_watch::drop_what_is_stale() {
    const data_version now = sqlite_.version();
    const std::string settings = sqlite_.expression_settings();
    const bool has_new_settings = std::exchange(settings_, settings) != settings;
    const int recompilations = reading_->recompilations();
    const bool was_recompiled = std::exchange(recompilations_, recompilations) != recompilations;
    const bool has_same_data = version_ == now && !sqlite_.may_change_unseen();
    has_seen_change_ = !has_same_data || was_recompiled || has_new_settings;
    if (!has_seen_change_) return;

    version_.reset();
    const std::vector<row> before = std::exchange(temporary_version_, sqlite_.pragma("temp.schema_version"));
    if (!has_same_data || (was_recompiled && before == temporary_version_) || schema_.has_computed_columns())
        tables_.forget();
    schema_.forget();
    if (!sqlite_.may_change_unseen()) version_ = now;
}

} // namespace vex::detail::sql
