// Arrays are printed as NumPy prints them: in nested brackets, with the columns aligned, and with only the
// ends of each axis if there are many items.
#include <vexil/compiled/algorithms/arrays.hpp>
#include <vexil/compiled/algorithms/whole_arrays.hpp>

#include <algorithm>
#include <ostream>
#include <sstream>

namespace vex::detail {
namespace {

constexpr std::size_t most_printed_in_full = 1000;
constexpr std::size_t printed_at_each_end = 3;

class array_printer {
public:
    array_printer(std::ostream& out, const term& items, item_printer print)
        : out_(out), shape_(shape_of("printing", items)), print_(print),
          width_(static_cast<std::size_t>(out.width(0))) {
        if (items_in(shape_) == 0) {
            pieces_.push_back({.before = "[]"});
            return;
        }
        const vector_storage stored = stored_array("printing", items.type(), items);
        if (shape_.empty())
            add_items(stored, 0, 1);
        else
            add_axis(stored, 0, 0);
        pieces_.push_back({.before = pending_});
    }

    void write() const {
        for (const auto& [before, item] : pieces_)
            out_ << before << std::string(item.empty() ? 0 : width_ - item.size(), ' ') << item;
    }

private:
    struct piece {
        std::string before;
        std::string item{};
    };

    void add_items(const vector_storage& stored, std::size_t first, std::size_t count) {
        std::vector<std::byte> bytes(count * stored.item_bytes());
        stored.read(first, count, bytes.data(), completion::blocking, stored.shape().queues);
        for (std::size_t i = 0; i < count; ++i) {
            std::ostringstream text;
            text.copyfmt(out_);
            print_(text, &bytes[i * stored.item_bytes()]);
            pieces_.push_back({i == 0 ? std::exchange(pending_, "") : " ", text.str()});
            width_ = std::max(width_, pieces_.back().item.size());
        }
    }

    /// `number` counts the blocks that begin at this axis.
    void add_axis(const vector_storage& stored, std::size_t axis, std::size_t number) {
        const std::size_t extent = shape_[axis];
        const std::size_t later_axes = shape_.size() - axis - 1;
        const std::string gap =
            later_axes == 0 ? " " : std::string(later_axes, '\n') + std::string(axis + 1, ' ');
        const auto add_stretch = [&](std::size_t begin, std::size_t end) {
            if (later_axes == 0) return add_items(stored, number * extent + begin, end - begin);
            for (std::size_t k = begin; k < end; ++k) {
                if (k > begin) pending_ += gap;
                add_axis(stored, axis + 1, number * extent + k);
            }
        };
        const bool is_cut = stored.size() > most_printed_in_full && extent > 2 * printed_at_each_end;
        pending_ += '[';
        add_stretch(0, is_cut ? printed_at_each_end : extent);
        if (is_cut) {
            pending_ += gap + "..." + gap;
            add_stretch(extent - printed_at_each_end, extent);
        }
        pending_ += ']';
    }

    std::ostream& out_;
    array_shape shape_;
    item_printer print_;
    std::size_t width_;
    std::vector<piece> pieces_;
    std::string pending_; ///< what comes before the next item
};

} // namespace

void print_array(std::ostream& out, const term& items, item_printer print) {
    array_printer(out, items, print).write();
}

} // namespace vex::detail
