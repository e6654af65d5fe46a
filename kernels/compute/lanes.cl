// The arithmetic that all kernels share, from one source for CPU and GPU.
//
// A `real` is WIDTH floats, its lanes, that go through the same steps: one on a GPU, and a whole vector register on a
// CPU, whose compilers do not vectorise kernels with inner loops. Comparing reals gives a `boolean`. With that,
// `condition ? a : b` is no branch: it works out both sides and selects lane by lane.
//
// Every kernel's first two arguments are the range of items to do, from `first` up to `end`. The host rounds the
// launch up to whole work-groups, and the surplus items write nothing. A launch "from 0" needs `first` to be 0.
//
// Build options: WIDTH; NATIVE_MATH where the hardware's sine and quotient are known to be accurate.

#define INLINE static inline __attribute__((always_inline))

#if WIDTH == 1
#define LANES(name) name
#define ANY(condition) (condition)
#define LOAD(pointer) (*(pointer))
#define STORE(value, pointer) (*(pointer) = (value))
#else
#define LANES(name) JOIN(name, WIDTH)
#define ANY(condition) any(condition)
#define LOAD(pointer) LANES(vload)(0, pointer)
#define STORE(value, pointer) LANES(vstore)(value, 0, pointer)
#endif

typedef LANES(float) real;
typedef LANES(int) integer;
typedef LANES(int) boolean;
typedef LANES(uint) bits;
#define toReal LANES(convert_float)
#define toBits LANES(convert_uint)
#define toInteger LANES(convert_int)
#define asReal LANES(as_float)
#define asBits LANES(as_uint)

#ifdef NATIVE_MATH
#define divide native_divide
#define squareRoot native_sqrt
#define inverseSqrt native_rsqrt
#define expMinus(x) native_exp(-(x))
#else
#define divide(a, b) ((a) / (b))
#define squareRoot sqrt
#define inverseSqrt(x) (1.0f / sqrt(x))
#define expMinus(x) exp(-(x))
#endif

#define Z_AXIS ((float3)(0.0f, 0.0f, 1.0f)) // ẑ, along which the beam runs in the lab
#define BELOW_ONE (1.0f - 0x1p-24f)         // the largest float below 1

// Added to a length that may vanish, so that it can be divided by. Its square is still a normal float.
#define TINY_LENGTH 1e-15f

constant uint laneNumbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE bits lane(void)
{
    return LOAD(laneNumbers);
}

// table[index], for each lane's own index.
INLINE real gather(global const float* table, bits index)
{
    uint indices[WIDTH];
    float values[WIDTH];
    STORE(index, indices);
#pragma unroll
    for (int i = 0; i < WIDTH; ++i)
        values[i] = table[indices[i]];
    return LOAD(values);
}

// Which of the WIDTH pixels from `mask` on are masked.
INLINE boolean isMasked(global const uchar* mask)
{
    return toInteger(LOAD(mask)) != 0;
}

INLINE real nearestInteger(real x)
{
    return (x + ROUNDER) - ROUNDER;
}

// On a CPU, fmin and fmax take several instructions to care for NaN. These take one.
INLINE real minimum(real a, real b)
{
#ifdef NATIVE_MATH
    return fmin(a, b);
#else
    return a < b ? a : b;
#endif
}

INLINE real maximum(real a, real b)
{
#ifdef NATIVE_MATH
    return fmax(a, b);
#else
    return a > b ? a : b;
#endif
}

INLINE real square(real x)
{
    return x * x;
}

// sin(πx)/π for |x| ≤ ½, by a fitted polynomial. Its relative error is 1.2e-6, however small x is.
INLINE real sinPiOverPi(real x)
{
    const real s = x * x;
    return x * (0.99999906f + s * (-1.64482425f + s * (0.80965443f + s * -0.17774244f)));
}

// ±sin(πx)/π for any x, for use where it is squared.
INLINE real unsignedSinPiOverPi(real x)
{
    return sinPiOverPi(x - nearestInteger(x));
}

// sin(πx). Its sign flips where the nearest integer is odd, so that integer's lowest bit goes into the sign bit.
INLINE real sinPi(real x)
{
    return M_PI_F * asReal(asBits(unsignedSinPiOverPi(x)) ^ (asBits(x + ROUNDER) << 31));
}

// cos(πx) = sin(π(½ − |x|)), with x brought within ±1.
INLINE real cosPi(real x)
{
    return M_PI_F * sinPiOverPi(0.5f - fabs(x - 2.0f * nearestInteger(0.5f * x)));
}

// A vector in each lane.
typedef struct {
    real x, y, z;
} Vec;

// clang-format off
INLINE Vec vec(real x, real y, real z) { const Vec v = {x, y, z}; return v; }
INLINE Vec broadcast(float3 v) { return vec(v.x, v.y, v.z); } // the same in every lane
INLINE Vec plus(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
INLINE Vec minus(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
INLINE Vec times(real s, Vec v) { return vec(s * v.x, s * v.y, s * v.z); }
INLINE Vec plusTimes(Vec a, real s, Vec v) { return vec(a.x + s * v.x, a.y + s * v.y, a.z + s * v.z); } // a + s·v
INLINE Vec absolute(Vec v) { return vec(fabs(v.x), fabs(v.y), fabs(v.z)); }
INLINE real dotProduct(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE real maxNorm(Vec v) { return maximum(maximum(fabs(v.x), fabs(v.y)), fabs(v.z)); }
// clang-format on

INLINE Vec crossProduct(Vec a, Vec b)
{
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// `a` in the lanes where the condition holds, and `b` in the others.
INLINE Vec selectVec(boolean condition, Vec a, Vec b)
{
    return vec(condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z);
}

// A 3 × 3 matrix in each lane, by rows.
typedef struct {
    Vec x, y, z;
} Matrix;

// m·v
INLINE Vec apply(Matrix m, Vec v)
{
    return vec(dotProduct(m.x, v), dotProduct(m.y, v), dotProduct(m.z, v));
}

INLINE Matrix fromRows(const float4* rows)
{
    const Matrix m = {broadcast(rows[0].xyz), broadcast(rows[1].xyz), broadcast(rows[2].xyz)};
    return m;
}

INLINE Matrix fromColumns(Vec a, Vec b, Vec c)
{
    const Matrix m = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
    return m;
}

// Every bit of the result depends on every bit of x (the constants are Wellons's "lowbias32").
#define DEFINE_HASH(name, type)                                                                                        \
    INLINE type name(type x)                                                                                           \
    {                                                                                                                  \
        x = (x ^ (x >> 16)) * 0x7feb352dU;                                                                             \
        x = (x ^ (x >> 15)) * 0x846ca68bU;                                                                             \
        return x ^ (x >> 16);                                                                                          \
    }
DEFINE_HASH(hash, bits)
DEFINE_HASH(scalarHash, uint)

// How many binary digits x has.
INLINE uint bitWidth(uint x)
{
    return 32 - clz(x);
}

#define SOBOL_DIMENSIONS 16 // `directions` has a uint16 of direction numbers for each bit of a point's number

// The binary digits of one coordinate of Sobol's point number `index` << `shift`, where `index` has `count` bits.
// They are the exclusive or of the direction numbers of the bits that are set.
INLINE bits sobolDigits(bits index, uint shift, uint count, uint dimension, constant uint16* directions)
{
    bits digits = 0;
    for (uint bit = 0; bit < count; ++bit)
        digits ^= -((index >> bit) & 1U) & ((constant uint*)directions)[SOBOL_DIMENSIONS * (shift + bit) + dimension];
    return digits;
}

// Binary digits as a number strictly between 0 and 1. The top 23 become the mantissa of a float between 1 and 2.
INLINE real unitInterval(bits x)
{
    return asReal((x >> 9) | as_uint(1.0f)) - BELOW_ONE;
}
