#include "mapreduce/emitter.hpp"

#include "core/arithmetic.hpp"
#include "core/concat.hpp"
#include "mapreduce/string_cell.hpp"
#include "mapreduce/table.hpp"

#include <algorithm>
#include <span>

namespace vex::detail::mapreduce {
namespace {

/// Builds one string after another.
struct string_sink {
    std::uint64_t* heap;
    std::uint64_t at;
    std::uint64_t end;
    std::uint64_t size; ///< of the string so far
    std::uint64_t head; ///< its first word, once that is whole
    std::uint64_t word; ///< the bytes since the last whole one
};
VEXIL_DETAIL_VIEW(string_sink, heap, at, end, size, head, word);

using sink_address = regstr_ptr<string_sink>;

VEX_FUNCTION(void, count_byte, (sink_address, sink)(std::uint8_t, next), ++sink->size;);

// A string that is too long counts as more than any heap can hold.
VEX_FUNCTION(void, count_string, (sink_address, sink)(bytes, tail), {
    const ulong size = sink->size + tail.size;
    sink->at += size <= 12 ? 0 : size >> 32 ? 1ul << 32 : (size + 7) / 8;
    sink->size = 0;
});

VEX_FUNCTION(void, write_word, (sink_address, sink)(std::uint64_t, index)(std::uint64_t, word), //
             if (sink->at + index < sink->end) sink->heap[sink->at + index] = word;);

VEX_FUNCTION_D(void, write_byte, (sink_address, sink)(std::uint8_t, next), (write_word), {
    sink->word |= (ulong)next << (sink->size % 8 * 8);
    if (++sink->size % 8 != 0) return;
    if (sink->size == 8)
        sink->head = sink->word;
    else
        write_word(sink, sink->size / 8 - 1, sink->word);
    sink->word = 0;
});

// For 1 to 12 bytes. It reads the last one again rather than branch on their number, which no CPU can
// predict.
VEX_FUNCTION(string_cell, short_cell, (bytes, string), {
    const uint size = string.size;
    ulong head = 0, rest = 0;
    for (uint k = 0; k < 8; ++k)
        head |= (ulong)string.data[min(k, size - 1)] << 8 * k;
    for (uint k = 0; k < 4; ++k)
        rest |= (ulong)string.data[min(8 + k, size - 1)] << 8 * k;
    const uint in_head = min(size, 8u);
    string_cell cell = {head & ~0ul >> (64 - 8 * in_head), (uint)(rest & ~(~0ul << 8 * (size - in_head))),
                        size};
    return cell;
});

VEX_FUNCTION_D(string_cell, write_string, (sink_address, sink)(bytes, tail), (write_byte)(short_cell), {
    if (sink->size == 0 && tail.size != 0 && tail.size <= 12) return short_cell(tail);
    for (ulong i = 0; i < tail.size; ++i)
        write_byte(sink, tail.data[i]);
    const bool has_head = sink->size >= 8;
    string_cell cell = {has_head ? sink->head : sink->word, has_head ? (uint)sink->word : 0u,
                        (uint)sink->size};
    if (sink->size > 12) {
        write_word(sink, 0, sink->head);
        if (sink->size % 8 != 0) write_word(sink, sink->size / 8, sink->word);
        cell.rest = sink->at;
        sink->at += (sink->size + 7) / 8;
    }
    sink->size = sink->word = 0;
    return cell;
});

VEX_FUNCTION(bytes, substr, (bytes, string)(std::uint64_t, begin)(std::uint64_t, size), {
    begin = min(begin, string.size);
    bytes part = {string.data + begin, min(size, string.size - begin)};
    return part;
});

VEX_FUNCTION(bytes, no_bytes, , {
    bytes none = {0, 0};
    return none;
});

VEX_FUNCTION(void, keep_first_place, (regstr_ptr<record_place>, kept)(record_place, place), {
    ++place.file;
    if (kept->file == 0) *kept = place;
});

std::string emitter_macros(const stage& step) {
    return concat("#define emit(key, value) vex_emit(vex_out, key, value)\n"
                  "#define reject(place) vex_reject(&vex_out->rejected, place)",
                  is_string(step.key) ? "\n#define put_key(next) vex_put(&vex_out->key, next)" : "",
                  is_string(step.value) ? "\n#define put_value(next) vex_put(&vex_out->value, next)" : "");
}

type_ref address_of(const type_ref& type, constness access) {
    return make_pointer_type(type, address_space::global, access);
}

type_ref view_of_members(std::string_view name, const std::vector<function_info::parameter>& members) {
    std::vector<field_info> fields;
    std::size_t size = 0;
    std::size_t alignment = 1;
    for (const auto& [type, member] : members) {
        fields.push_back({member, type, round_up(size, type->alignment), {}});
        size = fields.back().offset + type->size;
        alignment = std::max(alignment, type->alignment);
    }
    return make_view_type(name, round_up(size, alignment), std::move(fields));
}

type_ref emitter_address(const stage& step) {
    const type_ref& index = type_of<std::uint64_t>();
    const type_ref emitter =
        view_of_members("vex_emitter", {{index, "at"},
                                        {index, "end"},
                                        {address_of(stored_type(step.key), constness::writable), "keys"},
                                        {address_of(stored_type(step.value), constness::writable), "values"},
                                        {type_of<string_sink>(), "key"},
                                        {type_of<string_sink>(), "value"},
                                        {type_of<record_place>(), "rejected"},
                                        {step.key, "kept_key"},
                                        {step.value, "kept_value"}});
    return make_pointer_type(emitter, address_space::registers, constness::writable);
}

/// What `emit` does with its key or its value.
std::string emit_part(const type_ref& type, const char* part, emit_pass pass) {
    if (pass == emit_pass::keep) return concat("out->kept_", part, " = ", part, ";\n");
    const std::string ended = concat("vex_end_string(&out->", part, ", ", part, ")");
    if (pass == emit_pass::count) return is_string(type) ? ended + ";\n" : "";
    return concat("if (out->at < out->end) out->", part, "s[out->at] = ", is_string(type) ? ended : part,
                  ";\n");
}

function_ref emit_function(const stage& step, const type_ref& emitter, emit_pass pass) {
    function_info emit{
        .name = "emit",
        .result = type_of<void>(),
        .parameters = {{emitter, "out"}, {step.key, "key"}, {step.value, "value"}},
        .body = concat(emit_part(step.key, "key", pass), emit_part(step.value, "value", pass), "++out->at;")};
    if (is_string(step.key) || is_string(step.value)) {
        const bool counts = pass == emit_pass::count;
        emit.dependencies = {
            {"vex_end_string", counts ? count_string.description() : write_string.description()},
            {"vex_put", counts ? count_byte.description() : write_byte.description()}};
    }
    return make_function(std::move(emit));
}

function_ref value_reader(const type_ref& members) {
    const type_ref& stored = members->fields[1].type->pointee;
    function_info reader{.name = "value_at",
                         .result = stored,
                         .parameters = {{members, "values"}, {type_of<std::uint64_t>(), "i"}},
                         .body = "return values.items[i];"};
    if (stored->id == type_of<string_cell>()->id) {
        reader.result = type_of<bytes>();
        reader.body = "return vex_string_at(values.items, values.heap, i);";
        reader.dependencies = {{"vex_string_at", string_at.description()}};
    }
    return make_function(std::move(reader));
}

} // namespace

type_ref make_group_type(const type_ref& value) {
    const type_ref& word = type_of<std::uint64_t>();
    return view_of_members("vex_group", {{word, "size"},
                                         {address_of(stored_type(value), constness::read_only), "items"},
                                         {address_of(word, constness::read_only), "heap"}});
}

function_ref with_emitter(const stage& step, emit_pass pass) {
    function_info user = *step.function;
    const type_ref emitter = emitter_address(step);
    user.dependencies.push_back({"vex_emit", emit_function(step, emitter, pass)});
    user.dependencies.push_back({"vex_reject", keep_first_place.description()});
    user.dependencies.push_back({"substr", substr.description()});
    user.dependencies.push_back({"no_bytes", no_bytes.description()});
    for (const auto& [type, name] : user.parameters)
        if (type->name == "vex_group") user.dependencies.push_back({"value_at", value_reader(type)});
    user.parameters.insert(user.parameters.begin(), {emitter, "vex_out"});
    user.preamble = emitter_macros(step);
    return make_function(std::move(user));
}

function_ref around(const function_ref& inner, std::size_t passed, function_info outer) {
    std::string names;
    for (const auto& [type, name] : std::span(inner->parameters).last(passed)) {
        outer.parameters.push_back({type, concat("passed", outer.parameters.size())});
        names += concat(", ", outer.parameters.back().name);
    }
    constexpr std::string_view mark = " PASSED";
    outer.body.replace(outer.body.find(mark), mark.size(), names);
    outer.dependencies.push_back({"run", inner});
    return make_function(std::move(outer));
}

} // namespace vex::detail::mapreduce
