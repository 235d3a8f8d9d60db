#include "support/random_program.hpp"

#include "support/serial.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/groups.hpp>
#include <vexil/compiled/algorithms/order.hpp>

#include <array>
#include <cstring>
#include <numeric>
#include <random>

namespace test {

namespace {

namespace untyped = vex::detail;
using untyped::term;
using untyped::type_kind;
using untyped::type_ref;

/// Holds every value of every type. Reals are whole numbers, so small that all their sums are exact.
__extension__ using number = __int128;
using numbers = std::vector<number>;

number wrapped(number value, const type_ref& type) {
    if (type->kind == type_kind::real) return value;
    const number range = number{1} << (8 * type->size);
    value &= range - 1;
    return type->kind == type_kind::signed_integer && value >= range / 2 ? value - range : value;
}

number decode(const std::byte* bytes, const type_ref& type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, type->size);
    if (type->kind != type_kind::real) return wrapped(bits, type);
    return static_cast<number>(type->size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                               : std::bit_cast<double>(bits));
}

/// Items as the device computes them, and as the host does.
struct twin {
    term device;
    numbers host;

    const type_ref& type() const { return device.type(); }
};

class program {
public:
    explicit program(unsigned seed) : random_(seed) {
        const std::vector<std::vector<double>> layouts{{1}, {1}, {1, 1}, {2, 0, 1}, {1, 5, 2}};
        const plan schedule = pick(all_shapes());
        queues_ = schedule.applied_to(make_weighted_queues(pick(layouts)));
        const std::size_t size = 1 + below(std::size_t{1} << below(18));
        log_ = "seed " + std::to_string(seed) + ", " + schedule.name + ", " + std::to_string(queues_.size()) +
               " partitions, " + std::to_string(size) + " items";
        columns_ = {random_column(size), random_column(size)};
    }

    verdict take_step() {
        using step = void (program::*)();
        (this->*pick(std::vector<step>{&program::assign, &program::scan, &program::scan_by_key,
                                       &program::reduce_by_key, &program::reduce_by_group, &program::copy_if,
                                       &program::sort}))();
        for (const twin& column : columns_) {
            const untyped::vector_storage& items = untyped::vector_of(column.device);
            if (items.size() != column.host.size()) return failure("a size is wrong after ", log_);
            std::vector<std::byte> bytes(items.size() * items.item_bytes());
            items.read(0, items.size(), bytes.data(), untyped::completion::blocking, queues_);
            for (std::size_t i = 0; i < items.size(); ++i)
                if (decode(&bytes[i * items.item_bytes()], column.type()) != column.host[i])
                    return failure("item ", i, " is wrong after ", log_);
        }
        // Steps that drop items would soon leave too few to be of interest.
        if (size() < 3) columns_ = {random_column(1000), random_column(1000)};
        return true;
    }

private:
    std::size_t size() const { return columns_[0].host.size(); }
    std::size_t below(std::size_t limit) { return random_() % limit; }

    template <class T>
    T pick(const std::vector<T>& choices) {
        return choices[below(choices.size())];
    }

    type_ref random_integer_type() {
        const type_kind kind = below(2) == 0 ? type_kind::signed_integer : type_kind::unsigned_integer;
        return untyped::make_scalar_type(kind, std::size_t{1} << below(4));
    }

    term new_vector(const type_ref& type) {
        log_ += " -> " + type->name;
        return untyped::vector_term(type, untyped::vector_storage(type->size));
    }

    /// A sub-range, which may begin anywhere in a pack. Its items come in runs.
    twin random_column(std::size_t size) {
        const type_ref type = random_integer_type();
        const std::size_t lead = below(2) * below(17);
        const std::size_t mean_run = std::size_t{1} << below(12);
        const std::uint64_t mask = ~std::uint64_t{0} >> below(2) * below(64);
        std::vector<std::byte> bytes((lead + size) * type->size);
        numbers host(size);
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < size; ++i) {
            if (below(mean_run) == 0) bits = random_() & mask;
            std::memcpy(&bytes[(lead + i) * type->size], &bits, type->size);
            host[i] = wrapped(bits, type);
        }
        untyped::vector_storage whole(type->size);
        whole.allocate(untyped::layout::share(queues_, lead + size), bytes.data());
        const term column = new_vector(type);
        untyped::resizable_of(column).view(whole, lead, lead + size);
        return {column, host};
    }

    template <class Function>
    twin tabulated(term device, Function item_at) const {
        numbers host(size());
        for (std::size_t i = 0; i < size(); ++i)
            host[i] = wrapped(item_at(i), device.type());
        return {std::move(device), std::move(host)};
    }

    twin cast(const twin& source, const type_ref& type) const {
        return tabulated(untyped::converted(type, source.device),
                         [&](std::size_t i) { return source.host[i]; });
    }

    twin scalar(std::uint64_t value) {
        return tabulated(untyped::scalar_of(value), [&](std::size_t) { return value; });
    }

    /// On 64-bit words, for which every result is defined.
    twin infix(const twin& left, const std::string& symbol, const twin& right) const {
        const type_ref& word = untyped::type_of<std::uint64_t>();
        const twin a = cast(left, word);
        const twin b = cast(right, word);
        const term node = untyped::combine({.kind = untyped::node_kind::infix, .type = word, .text = symbol},
                                           std::array{a.device, b.device});
        return tabulated(node, [&](std::size_t i) -> std::uint64_t {
            const auto x = static_cast<std::uint64_t>(a.host[i]);
            const auto y = static_cast<std::uint64_t>(b.host[i]);
            switch (symbol.front()) {
            case '+': return x + y;
            case '-': return x - y;
            case '*': return x * y;
            case '^': return x ^ y;
            case '&': return x & y;
            case '/': return x / y;
            case '%': return x % y;
            default: return x < y ? 1 : 0;
            }
        });
    }

    twin operand(std::size_t depth) {
        switch (below(depth == 0 ? 2 : 4)) {
        case 0: return scalar(random_() >> below(64));
        case 1: return tabulated(untyped::position_term(), [](std::size_t i) { return i; });
        default: return integers(depth - 1);
        }
    }

    /// It always reads a column, which gives it a size.
    twin integers(std::size_t depth) {
        twin column = columns_[below(2)];
        if (column.type()->kind == type_kind::real) column = cast(column, untyped::type_of<std::int32_t>());
        if (depth == 0 || below(4) == 0) return column;
        const auto symbol = pick<std::string>({"+", "-", "*", "^", "&", "/", "%", "<"});
        const twin left = integers(depth - 1);
        const twin right = symbol == "/" || symbol == "%" ? scalar(1 + below(1000)) : operand(depth - 1);
        return cast(infix(left, symbol, right), random_integer_type());
    }

    twin values() {
        if (below(3) != 0) return integers(3);
        return cast(infix(integers(2), "%", scalar(100)),
                    untyped::make_scalar_type(type_kind::real, 4U << below(2)));
    }

    struct operation {
        untyped::function_ref device;
        std::function<number(number, number)> host;
    };

    /// Wide signed sums could overflow, and so are never taken.
    operation operation_on(const type_ref& type) {
        using enum untyped::standard_operator;
        const bool may_add = type->kind != type_kind::signed_integer || type->size < 4;
        if (may_add && below(2) == 0)
            return {make_operator(sum, type), [=](number a, number b) { return wrapped(a + b, type); }};
        if (below(2) == 0)
            return {make_operator(minimum, type), [](number a, number b) { return std::min(a, b); }};
        return {untyped::make_function({.name = "first",
                                        .result = type,
                                        .parameters = {{type, "a"}, {type, "b"}},
                                        .body = "return a;"}),
                [](number a, number) { return a; }};
    }

    static numbers permuted(const numbers& items, const std::vector<std::size_t>& order) {
        numbers moved(order.size());
        std::ranges::transform(order, moved.begin(), [&](std::size_t i) { return items[i]; });
        return moved;
    }

    std::vector<std::size_t> sorted_order(const numbers& keys, int sign) const {
        std::vector<std::size_t> order(size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t i) { return sign * keys[i]; });
        return order;
    }

    void assign() {
        log_ += "; assign";
        const twin x = values();
        const term output = new_vector(x.type());
        untyped::assign(output, x.device);
        columns_[below(2)] = {output, x.host};
    }

    void scan() {
        log_ += "; scan";
        const twin x = values();
        const operation op = operation_on(x.type());
        const term output = new_vector(x.type());
        untyped::scan(untyped::scan_kind::inclusive, x.device, output, op.device, nullptr);
        columns_[below(2)] = {output, serial::inclusive_scan(x.host, op.host)};
    }

    void scan_by_key() {
        log_ += "; scan_by_key";
        const twin keys = integers(1);
        const twin x = values();
        const operation op = operation_on(x.type());
        const term output = new_vector(x.type());
        const std::uint64_t zero = 0;
        untyped::scan_by_key(untyped::scan_kind::exclusive, {keys.device, x.device, {}, op.device}, output,
                             &zero);
        columns_[below(2)] = {output, serial::exclusive_scan_by_key(keys.host, x.host, number{0}, op.host)};
    }

    void reduce_by_key() {
        log_ += "; reduce_by_key";
        const twin keys = integers(1);
        const twin x = values();
        const operation op = operation_on(x.type());
        columns_ = {twin{new_vector(keys.type()), serial::run_heads(keys.host, keys.host)},
                    twin{new_vector(x.type()), serial::run_totals(keys.host, x.host, op.host)}};
        untyped::reduce_by_key({keys.device, x.device, {}, op.device}, columns_[0].device,
                               columns_[1].device);
    }

    void reduce_by_group() {
        log_ += "; reduce_by_group";
        const twin keys = integers(2);
        const twin x = values();
        const operation op = operation_on(x.type());
        const std::vector<std::size_t> order = sorted_order(keys.host, 1);
        const numbers sorted = permuted(keys.host, order);
        columns_ = {twin{new_vector(keys.type()), serial::run_heads(sorted, sorted)},
                    twin{new_vector(x.type()), serial::run_totals(sorted, permuted(x.host, order), op.host)}};
        untyped::reduce_by_group({keys.device, x.device, op.device}, columns_[0].device, columns_[1].device,
                                 std::nullopt);
    }

    /// Gives the columns the items at those indices, and returns them as one term.
    term replace_columns(const twin& a, const twin& b, const std::vector<std::size_t>& order) {
        columns_ = {twin{new_vector(a.type()), permuted(a.host, order)},
                    twin{new_vector(b.type()), permuted(b.host, order)}};
        return untyped::tuple_term({columns_[0].device, columns_[1].device});
    }

    void copy_if() {
        log_ += "; copy_if";
        const twin a = values();
        const twin b = values();
        const twin condition = infix(integers(2), "%", scalar(2 + below(5)));
        std::vector<std::size_t> kept;
        for (std::size_t i = 0; i < size(); ++i)
            if (condition.host[i] != 0) kept.push_back(i);
        untyped::copy_if(untyped::tuple_term({a.device, b.device}), condition.device,
                         replace_columns(a, b, kept));
    }

    void sort() {
        log_ += "; sort";
        const twin keys = values();
        const twin x = values();
        const bool descends = below(2) == 0;
        const untyped::function_ref order =
            below(3) == 0
                ? untyped::make_comparison(descends ? ">" : "<", keys.type())
                : make_order(descends ? untyped::direction::descending : untyped::direction::ascending,
                             keys.type());
        replace_columns(keys, x, sorted_order(keys.host, descends ? -1 : 1));
        untyped::sort("sort", {keys.device, x.device}, {columns_[0].device, columns_[1].device}, order);
    }

    std::mt19937_64 random_;
    std::string log_;
    queue_list queues_;
    std::array<twin, 2> columns_;
};

} // namespace

verdict random_program_agrees(unsigned seed, std::size_t steps) {
    program steps_so_far(seed);
    for (std::size_t step = 0; step < steps; ++step)
        if (verdict agrees = steps_so_far.take_step(); !agrees) return agrees;
    return true;
}

} // namespace test
