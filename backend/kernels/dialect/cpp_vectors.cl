// OpenCL C's vector types, for the dialects that are C++, on demand. generate/prelude.cpp explains the `//:`
// lines. CUDA's own have no operators, no members .s0 to .sf, no widths 8 and 16, and too little alignment,
// so generate/cpp_vectors.cpp normally has vex_vector take their names. The operators serve both kinds, and
// are templates, so that a program header's own are preferred.
// clang-format off

//: VEX_KEEP_VECTOR VEX_REPLACE_VECTOR
template <bool Condition> struct vex_require {};
template <> struct vex_require<true> { typedef int met; };
template <class V> using vex_vector_t = typename vex_lanes<V>::vector;

template <class T, int N> struct vex_vector;
template <class T, int N> struct vex_vector_of { typedef vex_vector<T, N> type; };
template <class T, class V> using vex_same_width = typename vex_vector_of<T, vex_lanes<vex_vector_t<V>>::count>::type;
template <class V> using vex_mask = vex_same_width<vex_signed<vex_lane_t<V>>, V>;

// Each half is a base of its own, since GCC allows no vector in an anonymous struct.
template <class T, int N> struct vex_low;
template <class T, int N> struct vex_high;
#define VEX_HALF(side, N, ...) template <class T> struct side<T, N> { union { T side##_lanes[N / 2]; __VA_ARGS__ }; };
VEX_HALF(vex_low, 2, T lo, x, s0;)
VEX_HALF(vex_high, 2, T hi, y, s1;)
VEX_HALF(vex_low, 4, vex_vector<T, 2> lo; struct { T x, y; }; struct { T s0, s1; };)
VEX_HALF(vex_high, 4, vex_vector<T, 2> hi; struct { T z, w; }; struct { T s2, s3; };)
VEX_HALF(vex_low, 8, vex_vector<T, 4> lo; struct { T x, y, z, w; }; struct { T s0, s1, s2, s3; };)
VEX_HALF(vex_high, 8, vex_vector<T, 4> hi; struct { T s4, s5, s6, s7; };)
VEX_HALF(vex_low, 16, vex_vector<T, 8> lo; struct { T x, y, z, w; }; struct { T s0, s1, s2, s3, s4, s5, s6, s7; };)
VEX_HALF(vex_high, 16, vex_vector<T, 8> hi; struct { T s8, s9, sa, sb, sc, sd, se, sf; }; struct { T vex_before[2], sA, sB, sC, sD, sE, sF; };)
#undef VEX_HALF

// Three lanes take the room of four.
template <class T, int N, int Room = N + N % 2> struct alignas(Room * sizeof(T)) vex_members : vex_low<T, Room>, vex_high<T, Room> {
    constexpr T& vex_at(int k) { return k < Room / 2 ? this->vex_low_lanes[k] : this->vex_high_lanes[k - Room / 2]; }
};

// A number goes into every lane; braces fill the first lanes and leave the others zero.
template <class T, int N> struct vex_vector : vex_members<T, N> {
    vex_vector() = default;
    constexpr vex_vector(T each) : vex_members<T, N>{} {
        for (int k = 0; k < N; ++k) this->vex_at(k) = each;
    }
    template <class U, class = decltype(T(U()))> constexpr vex_vector(std::initializer_list<U> first) : vex_members<T, N>{} {
        for (int k = 0; k < N; ++k) this->vex_at(k) = k < first.size() ? T(first.begin()[k]) : T(0);
    }
    template <class A, class B, class... C, class = decltype(T(A()) + T(B()))>
    constexpr vex_vector(A a, B b, C... c) : vex_members<T, N>{} {
        const T lanes[N] = {T(a), T(b), T(c)...};
        for (int k = 0; k < N; ++k) this->vex_at(k) = lanes[k];
    }
};
template <class T, int N> struct vex_lanes<vex_vector<T, N>> { typedef vex_vector<T, N> vector; typedef T lane; enum { count = N }; };

#define VEX_KEEP_VECTOR(name, T, N) \
    template <> struct vex_vector_of<T, N> { typedef name type; }; \
    template <> struct vex_lanes<name> { typedef name vector; typedef T lane; enum { count = N }; };
#define VEX_REPLACE_VECTOR(name, T, N) \
    typedef vex_vector<T, N> vex_vector_##name; \
    template <class... A, typename vex_require<sizeof...(A) == N>::met = 0> \
    constexpr vex_vector_##name vex_make_##name(A... lanes) { return vex_vector_##name(lanes...); }

template <class V, class A> void vex_put(V& v, int& next, A part) {
    VEX_EACH_LANE(k, A) vex_lane(v, next++) = vex_lane_t<V>(vex_lane(part, k));
}
// `(float4)(a, b)`: the lanes of the parts in turn, or one number in every lane.
template <class V, class... A> V vex_literal(A... parts) {
    constexpr int given = (0 + ... + int(vex_lanes<A>::count));
    static_assert(given == 1 || given == vex_lanes<V>::count, "a vector literal needs one number, or one for each lane");
    V v;
    int next = 0;
    (vex_put(v, next, parts), ...);
    VEX_EACH_LANE(k, V) if (given == 1) vex_lane(v, k) = vex_lane(v, 0);
    return v;
}

#define VEX_VECTOR_CONVERSIONS(name) \
    template <class V> name convert_##name(V v) { return vex_literal<name>(v); } \
    template <class V> name as_##name(V v) { \
        static_assert(sizeof(V) == sizeof(name), "as_" #name " needs an argument of the same size"); \
        name same; \
        memcpy(&same, &v, sizeof v); \
        return same; \
    }

// `value` is one lane of the result, given the lanes `a` and `b`.
#define VEX_BINARY(op, Result, value) \
    template <class V> Result<V> operator op(V left, V right) { \
        Result<V> result; \
        VEX_EACH_LANE(k, V) { const vex_lane_t<V> a = vex_lane(left, k), b = vex_lane(right, k); vex_lane(result, k) = value; } \
        return result; \
    } \
    template <class V> Result<V> operator op(V left, vex_lane_t<V> right) { return operator op<V>(left, vex_literal<V>(right)); } \
    template <class V> Result<V> operator op(vex_lane_t<V> left, V right) { return operator op<V>(vex_literal<V>(left), right); }
#define VEX_ARITHMETIC(op, value) \
    VEX_BINARY(op, vex_vector_t, value) \
    template <class V> vex_vector_t<V>& operator op##=(V& left, V right) { return left = left op right; } \
    template <class V> vex_vector_t<V>& operator op##=(V& left, vex_lane_t<V> right) { return left = left op right; }
#define VEX_COMPARISON(op) VEX_BINARY(op, vex_mask, a op b ? -1 : 0)
#define VEX_UNARY(op, Result, value) \
    template <class V> Result<V> operator op(V operand) { \
        Result<V> result; \
        VEX_EACH_LANE(k, V) { const vex_lane_t<V> a = vex_lane(operand, k); vex_lane(result, k) = value; } \
        return result; \
    }
#define VEX_STEP(op, change) \
    template <class V> vex_vector_t<V>& operator op(V& v) { return v += change; } \
    template <class V> vex_vector_t<V> operator op(V& v, int) { const V old = v; v += change; return old; }

VEX_ARITHMETIC(+, a + b) VEX_ARITHMETIC(-, a - b) VEX_ARITHMETIC(*, a * b) VEX_ARITHMETIC(/, a / b)
VEX_ARITHMETIC(%, a % b) VEX_ARITHMETIC(&, a & b) VEX_ARITHMETIC(|, a | b) VEX_ARITHMETIC(^, a ^ b)
VEX_ARITHMETIC(<<, a << (b & (8 * sizeof a - 1))) VEX_ARITHMETIC(>>, a >> (b & (8 * sizeof a - 1)))
VEX_COMPARISON(<) VEX_COMPARISON(>) VEX_COMPARISON(<=) VEX_COMPARISON(>=)
VEX_COMPARISON(==) VEX_COMPARISON(!=) VEX_COMPARISON(&&) VEX_COMPARISON(||)
VEX_UNARY(+, vex_vector_t, a) VEX_UNARY(-, vex_vector_t, -a) VEX_UNARY(~, vex_vector_t, ~a) VEX_UNARY(!, vex_mask, a ? 0 : -1)
VEX_STEP(++, 1) VEX_STEP(--, -1)
