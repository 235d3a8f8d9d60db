// The sink of reduce_by_key. The start of a run opens it and closes the one before; the end closes the last.
// Needs: the run source, and the hooks that algorithms/fold/compaction.hpp lists.
//
// Every compacting sink gives:
//   count_of      how many items a fold has kept
//   keeps_any     whether a pack has a kept item
//   payload_of    what a kept item takes with it
//   emit          writes a kept item, given the fold before it
//   emit_end      is called once, with the fold through the partition's last item
typedef key_t payload_t;

DEVICE run_count_t count_of(acc_t fold) {
    return fold.runs;
}

DEVICE bool keeps_any(const pack_t* pack) {
    return pack->starts != 0;
}

DEVICE payload_t payload_of(const pack_t* pack, uint k) {
    return pack->keys.own[k];
}

// Run 0 has none before it: the index wraps round, and so lies beyond the room.
DEVICE void close_run(const operands* io, acc_t before) {
    const run_count_t run = before.runs - 1 - load_first_kept(io, 0);
    if (run < load_room(io, 0)) store_late_output(io, run, before.value);
}

DEVICE void emit(const operands* io, acc_t before, payload_t key) {
    const run_count_t run = before.runs - load_first_kept(io, 0);
    if (run < load_room(io, 0)) store_output(io, run, key);
    close_run(io, before);
}

DEVICE void emit_end(const operands* io, acc_t all) {
    if (!load_is_last(io, 0)) return;
    close_run(io, all);
    store_kept_count(io, 0, all.runs);
}
