// Counter-based random numbers: each is a function of an index and a seed, so no state is kept, and a stream
// does not depend on how its vector is partitioned.
#pragma once

#include <vexil/compiled/generate/random_info.hpp>
#include <vexil/function.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

namespace vex {

namespace detail {

/// What philox and threefry offer.
/// @exposed
template <random_method Method>
struct random_generator {
    /// @private
    static constexpr random_method method = Method;

    /// The generator itself, for function bodies and kernels of your own: `f(counter, key)` replaces the N
    /// words of `counter` with random ones. `key` has K words, and both are private arrays.
    template <std::unsigned_integral Word, std::size_t N, std::size_t Rounds = usual_rounds(Method)>
        requires(sizeof(Word) >= 4 && (N == 2 || N == 4))
    struct function
        : UserFunction<function<Word, N, Rounds>, void(regstr_ptr<Word>, regstr_ptr<const Word>)> {
        /// @private
        static constexpr generator_shape shape{Method, sizeof(Word), N, Rounds};
        static constexpr std::size_t K = shape.key_words(); ///< the words of a key

        function() noexcept {} // NOLINT(modernize-use-equals-default): it may go unused without a warning
        /// Its name in device code.
        static std::string name() { return description()->name; }
        /// @private
        static const function_ref& description() {
            static const immortal<function_ref> made{make_generator(shape)};
            return *made;
        }
    };
};

template <class T, random_method Method, function_ref (*Make)(random_method, const type_ref&)>
struct distribution : UserFunction<distribution<T, Method, Make>, T(std::uint64_t, std::uint64_t)> {
    distribution() noexcept {} // NOLINT(modernize-use-equals-default): as above
    static std::string name() { return description()->name; }
    static const function_ref& description() {
        static const immortal<function_ref> made{Make(Method, type_of<T>())};
        return *made;
    }
};

} // namespace detail

namespace random {

/// The Philox generator, which is the default.
struct philox : detail::random_generator<detail::random_method::philox> {};
/// The Threefry generator.
struct threefry : detail::random_generator<detail::random_method::threefry> {};

} // namespace random

/// `Random<T>()(index, seed)`. Integers cover their range, and reals [0, 1).
template <detail::numeric T, class Generator = random::philox>
    requires(sizeof(T) <= 32 && !std::same_as<T, bool>)
struct Random : detail::distribution<T, Generator::method, detail::make_uniform_random> {};

/// The standard normal distribution; always finite.
template <detail::numeric T, class Generator = random::philox>
    requires std::floating_point<detail::lane_t<T>>
struct RandomNormal : detail::distribution<T, Generator::method, detail::make_normal_random> {};

} // namespace vex
