#include "mapreduce/emitter.hpp"

#include "base/text.hpp"
#include "columns/string_cell.hpp"
#include "generate/function_file.hpp"
#include "mapreduce/batch.hpp"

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

constexpr function_file<string_sink, string_cell, bytes, record_place> emit_functions{"strings/emit.cl"};

std::string emitter_macros(const stage& step) {
    return formatted("#define emit(key, value) vex_emit(vex_out, key, value)\n#define reject(place) "
                     "vex_reject(&vex_out->rejected, place){}{}",
                     is_string(step.key) ? "\n#define put_key(next) vex_put(&vex_out->key, next)" : "",
                     is_string(step.value) ? "\n#define put_value(next) vex_put(&vex_out->value, next)" : "");
}

type_ref address_of(const type_ref& type, constness access) {
    return make_pointer_type(type, address_space::global, access);
}

type_ref emitter_address(const stage& step) {
    const type_ref& index = type_of<std::uint64_t>();
    const type_ref emitter = make_plain_record(
        "vex_emitter", {{"at", index},
                        {"end", index},
                        {"keys", address_of(stored_type(step.key), constness::writable)},
                        {"values", address_of(stored_type(step.value), constness::writable)},
                        {"key", type_of<string_sink>()},
                        {"value", type_of<string_sink>()},
                        {"rejected", type_of<record_place>()},
                        {"kept_key", step.key},
                        {"kept_value", step.value}});
    return make_pointer_type(emitter, address_space::registers, constness::writable);
}

/// What `emit` does with its key or its value.
std::string emit_part(const type_ref& type, const char* part, emit_pass pass) {
    if (pass == emit_pass::keep) return formatted("out->kept_{} = {};\n", part, part);
    const std::string ended = formatted("vex_end_string(&out->{}, {})", part, part);
    if (pass == emit_pass::count) return is_string(type) ? ended + ";\n" : "";
    return formatted("if (out->at < out->end) out->{}s[out->at] = {};\n", part,
                     is_string(type) ? ended : part);
}

function_ref emit_function(const stage& step, const type_ref& emitter, emit_pass pass) {
    function_info emit{.name = "emit",
                       .result = type_of<void>(),
                       .parameters = {{emitter, "out"}, {step.key, "key"}, {step.value, "value"}},
                       .body = formatted("{}{}++out->at;", emit_part(step.key, "key", pass),
                                         emit_part(step.value, "value", pass))};
    if (is_string(step.key) || is_string(step.value)) {
        const bool counts = pass == emit_pass::count;
        emit.dependencies = {{"vex_end_string", emit_functions(counts ? "count_string" : "write_string")},
                             {"vex_put", emit_functions(counts ? "count_byte" : "write_byte")}};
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
        reader.dependencies = {{"vex_string_at", string_at()}};
    }
    return make_function(std::move(reader));
}

} // namespace

type_ref make_group_type(const type_ref& value) {
    const type_ref& word = type_of<std::uint64_t>();
    return make_plain_record("vex_group", {{"size", word},
                                           {"items", address_of(stored_type(value), constness::read_only)},
                                           {"heap", address_of(word, constness::read_only)}});
}

function_ref with_emitter(const stage& step, emit_pass pass) {
    function_info user = *step.function;
    const type_ref emitter = emitter_address(step);
    user.dependencies.push_back({"vex_emit", emit_function(step, emitter, pass)});
    user.dependencies.push_back({"vex_reject", emit_functions("keep_first_place")});
    user.dependencies.push_back({"substr", emit_functions("substr")});
    user.dependencies.push_back({"no_bytes", emit_functions("no_bytes")});
    for (const auto& [type, name] : user.parameters)
        if (type->name == "vex_group") user.dependencies.push_back({"value_at", value_reader(type)});
    user.parameters.insert(user.parameters.begin(), {emitter, "vex_out"});
    user.preamble = emitter_macros(step);
    return make_function(std::move(user));
}

function_ref around(const function_ref& inner, std::size_t passed, function_info outer) {
    std::string names;
    for (const auto& [type, name] : std::span(inner->parameters).last(passed)) {
        outer.parameters.push_back({type, formatted("passed{}", outer.parameters.size())});
        names += formatted(", {}", outer.parameters.back().name);
    }
    constexpr std::string_view mark = " PASSED";
    outer.body.replace(outer.body.find(mark), mark.size(), names);
    outer.dependencies.push_back({"run", inner});
    return make_function(std::move(outer));
}

} // namespace vex::detail::mapreduce
