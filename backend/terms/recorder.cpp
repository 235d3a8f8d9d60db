// Writes each step to the user's stream as a statement. A symbol is a variable, or a member of one, and the
// host's numbers become literals.
#include "base/text.hpp"
#include "generate/step_writer.hpp"
#include "terms/symbol_keeper.hpp"

#include <vexil/error.hpp>

#include <deque>
#include <ostream>
#include <utility>

namespace vex::detail {
namespace {

thread_local std::ostream* recording_to = nullptr;
thread_local const std::ios_base* recording_base = nullptr;

/// A stream that dies stops being the recorder's. Only its base is left by then, so that is compared.
void forget_if_dying(std::ios_base::event event, std::ios_base& stream, int) {
    if (event == std::ios_base::erase_event && &stream == recording_base) recording_to = nullptr;
}

class recorder final : public symbol_keeper, step_writer {
public:
    recorder() : symbol_keeper(new_owner()), step_writer(names) {}

    symbol step(const expr_node& structure, std::span<const symbol> inputs) override {
        inputs_ = inputs;
        data_ = std::exchange(operands, {});
        const std::string value = write(structure, data_.size() - std::min(data_.size(), structure.slots));
        return declare(structure.type, value);
    }

    symbol zero(const type_ref& type) override { return declare(type, zero_of(*type)); }
    symbol copy(symbol value) override { return declare(variable(value).type, variable(value).name); }
    void assign(symbol& target, symbol value) override { store(variable(target).name, value); }

    symbol member(symbol whole, std::size_t offset, const type_ref& type) override {
        return add({name_of(whole, offset), type, symbol_role::local, variable(whole).access});
    }

    symbol with_member(symbol whole, std::size_t offset, symbol value) override {
        if (const std::string name = name_of(whole, offset); name != variable(value).name) store(name, value);
        return whole;
    }

    symbol add(recorded_variable described) {
        if (described.name.empty()) described.name = formatted("var{}", variables_.size() + 1);
        variables_.push_back(std::move(described));
        return {owner, static_cast<std::uint32_t>(variables_.size() - 1)};
    }

    const recorded_variable& variable(symbol value) const { return variables_.at(value.number); }

    body_vocabulary names;

private:
    std::string name_of(symbol whole, std::size_t offset) const {
        return variable(whole).name + member_path(*variable(whole).type, offset);
    }

    symbol declare(const type_ref& type, const std::string& value) {
        const symbol declared = add({"", type});
        recorder_stream() << formatted("{} {} = {};\n", names.type(*type), variable(declared).name, value);
        return declared;
    }

    void store(const std::string& target, symbol value) const {
        recorder_stream() << formatted("{} = {};\n", target, variable(value).name);
    }

    std::string input(std::size_t number) override { return variable(inputs_[number]).name; }

    std::string leaf(const expr_node& value, std::size_t slot) override {
        if (const auto* position = std::get_if<position_data>(&data_[slot].data))
            return formatted("(idx + {}ul)", position->offset);
        if (const auto* scalar = std::get_if<scalar_data>(&data_[slot].data))
            return literal(value.type, scalar->bytes.data());
        refuse_vector();
    }

    std::string item(std::size_t, const expr_node&, const std::string&) override { refuse_vector(); }

    [[noreturn]] static void refuse_vector() {
        throw error("recorded code cannot refer to a vector; make it a VectorParameter, or write a lambda");
    }

    /// One that has members is first put together in a variable.
    std::string literal(const type_ref& type, const std::byte* bytes) {
        if (type->is_arithmetic() || type->kind == type_kind::boolean)
            return write(*make_literal(type, bytes), 0);
        if (type->kind == type_kind::opaque || type->kind == type_kind::narrow_real)
            throw error(formatted("recorded code cannot spell a value of type {}; make it a ScalarParameter",
                                  type->name));
        const symbol whole = zero(type);
        const auto fill = [&](const type_ref& item, std::size_t begin, std::size_t end) {
            for (std::size_t offset = begin; offset < end; offset += item->size)
                with_member(whole, offset, declare(item, literal(item, bytes + offset)));
        };
        if (type->kind == type_kind::lanes) fill(type->component, 0, type->size);
        for (const field_info& field : type->fields)
            fill(field.type, field.offset, field.end());
        return variable(whole).name;
    }

    std::deque<recorded_variable> variables_;
    std::span<const symbol> inputs_;
    std::vector<operand> data_;
};

recorder& own_recorder() {
    thread_local recorder own;
    return own;
}

} // namespace

symbol_keeper& thread_recorder() {
    return own_recorder();
}

bool is_recording() {
    return recording_to != nullptr;
}

void set_recorder(std::ostream& out) {
    if (recording_to != &out) out.register_callback(forget_if_dying, 0);
    recording_to = &out;
    recording_base = &out;
}

std::ostream& recorder_stream() {
    if (!is_recording())
        throw error("a symbolic value is used outside a lambda, and this thread has no recorder; call "
                    "generator::set_recorder first");
    return *recording_to;
}

symbol new_parameter(const type_ref& type, symbol_role role, constness access) {
    return own_recorder().add({"", type, role, access});
}

recorded_variable variable_of(symbol value) {
    if (value.owner != own_recorder().owner)
        throw error("this symbolic value was made in a lambda or by another thread, so it has no name");
    return own_recorder().variable(value);
}

function_ref make_recorded_function(function_info description) {
    own_recorder().names.define_for(description);
    return make_function(std::move(description));
}

} // namespace vex::detail
