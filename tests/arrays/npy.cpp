// tests/arrays/with_numpy.py checks the same reader and writer against NumPy itself.
#include "support/process.hpp"
#include "support/products.hpp"

#include <vexil/backend/statistics.hpp>
#include <vexil/npy.hpp>

#include <sys/resource.h>

#include <complex>
#include <csignal>
#include <fstream>
#include <iterator>

using namespace test;
using namespace std::string_literals;

namespace {

std::string npy_bytes(const std::string& dictionary, const std::string& data) {
    return "\x93NUMPY\1\0"s + static_cast<char>(dictionary.size() + 1) + '\0' + dictionary + '\n' + data;
}

std::string npy_bytes(const std::string& type, const std::string& shape, const std::string& data) {
    return npy_bytes("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }", data);
}

template <class T>
std::string npy_data(const std::vector<T>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

template <class T>
void copy_npy(const queue_list& queues, const std::filesystem::path& file, const std::string& type) {
    if (!file.stem().string().starts_with(type + "-")) return;
    const std::string copy = file.string() + ".copy";
    try {
        if (vex::npy_shape(file).size() == 3)
            vex::save_npy(copy, vex::load_npy<T, 3>(queues, file));
        else
            vex::save_npy(copy, vex::load_npy<T>(queues, file));
    } catch (const vex::error& refusal) {
        std::ofstream(file.string() + ".error") << refusal.what();
    }
}

/// Loads each file of $VEXIL_TEST_FOLDER as the type that begins its name, and saves it again.
const helper copies_npy_files("copies_npy_files", [] {
    const queue_list queues = make_queues(2);
    for (const std::filesystem::path& file :
         std::filesystem::directory_iterator(variable("VEXIL_TEST_FOLDER"))) {
        if (file.extension() != ".npy") continue;
        copy_npy<std::int8_t>(queues, file, "int8");
        copy_npy<std::uint16_t>(queues, file, "uint16");
        copy_npy<std::int32_t>(queues, file, "int32");
        copy_npy<std::int64_t>(queues, file, "int64");
        copy_npy<std::uint64_t>(queues, file, "uint64");
        copy_npy<vex::float16>(queues, file, "float16");
        copy_npy<float>(queues, file, "float32");
        copy_npy<double>(queues, file, "float64");
        copy_npy<std::complex<float>>(queues, file, "complex64");
        copy_npy<std::complex<double>>(queues, file, "complex128");
    }
});

const helper saves_to_a_full_disk("saves_to_a_full_disk", [] {
    const vex::vector<char> large(make_queues(), 1 << 20, 1);
    const rlimit limit{1 << 17, 1 << 17};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    std::cout << (throws([&] { vex::save_npy(variable("VEXIL_TEST_FILE"), large); }, {"cannot write it"})
                      ? "refused"
                      : "saved");
});

} // namespace

struct npy_fixture {
    const std::string& holding(const std::string& bytes) const {
        std::ofstream(path, std::ios::binary) << bytes;
        return path;
    }

    template <class T = double>
    verdict refuses(const std::string& bytes, std::initializer_list<std::string_view> parts) const {
        return throws([&] { vex::load_npy<T>(queues, holding(bytes)); }, parts);
    }

    scratch_folder folder;
    std::string path = folder.path() / "a.npy";
    queue_list queues = make_queues();
};

BOOST_FIXTURE_TEST_SUITE(npy, npy_fixture)

BOOST_AUTO_TEST_CASE(arrays_and_expressions_come_back) {
    for_each_layout({plan{}}, [&](const queue_list& on) {
        const auto a = small_array<float, 2>(on, {70, 3});
        vex::save_npy(path, a);
        const auto again = vex::load_npy<float, 2>(on, path);
        BOOST_TEST((again.shape() == a.shape()));
        BOOST_TEST(holds(again.vec(), items_of(a)));

        vex::save_npy(path, vex::transpose(a));
        BOOST_TEST((vex::npy_shape(path) == std::vector<std::size_t>{3, 70}));
        BOOST_TEST(holds(vex::load_npy<float>(on, path), download(vex::vector<float>(vex::transpose(a)))));
    });
}

BOOST_AUTO_TEST_CASE(large_vectors_pass_in_blocks) {
    const std::vector<std::int8_t> host = random_items<std::int8_t>((1 << 21) + 3);
    vex::save_npy(path, vex::vector<std::int8_t>(queues, host));
    BOOST_TEST(holds(vex::load_npy<short>(make_queues(2), path), {host.begin(), host.end()}));
}

BOOST_AUTO_TEST_CASE(bfloat16_is_saved_as_float) {
    vex::save_npy(path, vex::vector<vex::bfloat16>(queues, {1.5, -0x1p100}));
    BOOST_TEST(holds(vex::load_npy<float>(queues, path), {1.5, -0x1p100}));
    BOOST_TEST(holds(vex::load_npy<vex::bfloat16>(queues, path), {1.5, -0x1p100}));
}

BOOST_AUTO_TEST_CASE(other_writers_spellings_are_read) {
    const std::string data = npy_data<std::int16_t>({1, 2, 3, 4, 5, 6});
    for (const char* dictionary :
         {R"({"shape":(2,3),"descr":"<i2","fortran_order":False})",
          "{u'descr': u'=i2', u'fortran_order': False, u'shape': (2L, 3L)}",
          " { 'descr' : 'i2' ,\n\t'fortran_order' : False , 'shape' : ( 2 , 3 , ) , }  "})
        BOOST_TEST(holds(vex::load_npy<int, 2>(queues, holding(npy_bytes(dictionary, data))).vec(),
                         {1, 2, 3, 4, 5, 6}));
}

BOOST_AUTO_TEST_CASE(a_conversion_that_would_lose_something_names_the_item) {
    BOOST_TEST(refuses<float>(npy_bytes("'<f8'", "(2,)", npy_data<double>({0.5, 0.1})),
                              {"a.npy", "item 1 is 0.1", "float32", "float64"}));
    BOOST_TEST(refuses<double>(npy_bytes("'<i8'", "(1,)", npy_data<std::int64_t>({(1LL << 53) + 1})),
                               {"9007199254740993"}));
    BOOST_TEST(refuses<unsigned>(npy_bytes("'|i1'", "(1,)", "\xff"), {"item 0 is -1", "uint32"}));
    BOOST_TEST(refuses<int>(npy_bytes("'<f4'", "(1,)", npy_data<float>({NAN})), {"nan"}));
    BOOST_TEST(refuses<float>(npy_bytes("'<c8'", "(1,)", npy_data<float>({1, 2})), {"1+2j"}));
}

BOOST_AUTO_TEST_CASE(bad_files_are_refused_before_any_allocation) {
    const std::string whole = npy_bytes("'<f8'", "(2,)", npy_data<double>({1, 2}));
    const std::size_t allocations = vex::backend::get_statistics(queues).allocations;
    for (std::size_t size = 1; size < whole.size(); ++size)
        BOOST_TEST(refuses(whole.substr(0, size), {"a.npy", "cut short"}));
    BOOST_TEST(refuses("", {"empty"}));
    BOOST_TEST(refuses("1,2\n3,4\n", {"numpy.save"}));
    BOOST_TEST(refuses("PK\3\4", {".npz"}));
    BOOST_TEST(refuses("\x93NUMPY\4\0"s, {"version 4.0"}));
    BOOST_TEST(refuses("\x93NUMPY\2\0\xff\xff\xff\xff"s, {"4294967295 bytes"}));
    BOOST_TEST(refuses(npy_bytes("'|O'", "(1,)", "pickle"), {"Python objects"}));
    BOOST_TEST(refuses(npy_bytes("[('x', '<f4')]", "(1,)", "1234"), {"fields"}));
    BOOST_TEST(refuses(npy_bytes("'<U1'", "(1,)", "1234"), {"'<U1'"}));
    BOOST_TEST(refuses(npy_bytes("'<f8'", "(1000000000000,)", "1234"), {"cut short", "8000000000000"}));
    BOOST_TEST(refuses(npy_bytes("'<f8'", "(4294967296, 4294967296)", ""), {"no file can hold"}));
    BOOST_TEST(refuses(npy_bytes("'<f8'", "(-1,)", ""), {"an extent"}));
    BOOST_TEST(refuses(npy_bytes("{'descr': '<f8', 'shape': ()}", ""), {"no 'fortran_order'"}));
    BOOST_TEST(throws([&] { vex::load_npy<double, 2>(queues, holding(whole)); }, {"(2)", "2 axes"}));
    BOOST_TEST(throws([&] { vex::load_npy<double>(queues, folder.path()); }, {"not a plain file"}));
    BOOST_TEST(throws([&] { vex::load_npy<double>(queues, path + "x"); }, {"a.npyx", "cannot open"}));
    BOOST_TEST(vex::backend::get_statistics(queues).allocations == allocations);
}

BOOST_AUTO_TEST_CASE(a_failed_save_leaves_the_old_file) {
    vex::save_npy(path, vex::vector<int>(queues, {1, 2}));
    const scoped_variable file("VEXIL_TEST_FILE", path);
    BOOST_TEST(run(saves_to_a_full_disk).output == "refused");
    BOOST_TEST(holds(vex::load_npy<int>(queues, path), {1, 2}));
    BOOST_TEST(folder.files().size() == 1U);
}

// Any other exception, or a crash, fails the case.
BOOST_AUTO_TEST_CASE(mangled_files_are_read_or_refused) {
    const std::string sample = npy_bytes("'<i2'", "(2, 3, 4)", npy_data(random_items<std::int16_t>(24)));
    const std::vector<std::string> words{"0", "9", "99999999999", "-",   "'",  "(",    ")",   ",",   "[",
                                         "}", ">", "f8",          "c16", "b1", "True", "\0"s, "\xff"};
    std::mt19937 engine(11);
    std::size_t read = 0;
    std::size_t refused = 0;
    for (int round = 0; round < (variable("VEXIL_TEST_LONG").empty() ? 3'000 : 300'000); ++round) {
        std::string bytes = sample;
        for (auto changes = 1 + engine() % 3; changes > 0; --changes) {
            const std::size_t at = engine() % 76;
            const std::size_t size = bytes.size();
            const std::size_t removed = engine() % 3;
            bytes.replace(at, removed, words[engine() % words.size()]);
            if (engine() % 4 != 0) bytes[8] = static_cast<char>(bytes[8] + bytes.size() - size);
        }
        try {
            BOOST_TEST_REQUIRE(vex::load_npy<double>(queues, holding(bytes)).size() <= bytes.size());
            ++read;
        } catch (const vex::error& refusal) {
            BOOST_TEST_REQUIRE(mentions(refusal.what(), {"a.npy"}));
            ++refused;
        }
    }
    BOOST_TEST((read > 20 && refused > 1'000));
}

BOOST_AUTO_TEST_SUITE_END()
