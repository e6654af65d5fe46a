// One source for CPU and GPU. A `real` is WIDTH floats that go through the same steps: one on a GPU, and a whole
// vector register on a CPU, whose compilers do not vectorise kernels with inner loops. A comparison gives a `boolean`,
// which chooses lane by lane in `condition ? a : b`.
// Build options: WIDTH; NATIVE_MATH where the hardware's sine and quotient are known to be accurate.

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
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

constant uint laneNumbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE bits lane(void)
{
    return LOAD(laneNumbers);
}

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

// Adding this pushes a fraction out of a float, and leaves the nearest integer in its low bits.
#define ROUNDER 12582912.0f

INLINE real nearestInteger(real x)
{
    return (x + ROUNDER) - ROUNDER;
}

// Unlike fmin and fmax, these need no care for NaN, and so are one instruction.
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

// sin(πx)/π for |x| ≤ ½, within 1.2e-6 of its value however small that is.
INLINE real sinPiOverPi(real x)
{
    const real s = x * x;
    return x * (0.99999906f + s * (-1.64482425f + s * (0.80965443f + s * -0.17774244f)));
}

// sin(πx)/π for any x, but for its sign.
INLINE real unsignedSinPiOverPi(real x)
{
    return sinPiOverPi(x - nearestInteger(x));
}

INLINE real sinPi(real x)
{
    return M_PI_F * asReal(asBits(unsignedSinPiOverPi(x)) ^ (asBits(x + ROUNDER) << 31));
}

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
INLINE Vec broadcast(float3 v) { return vec(v.x, v.y, v.z); }
INLINE Vec plus(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
INLINE Vec minus(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
INLINE Vec times(real s, Vec v) { return vec(s * v.x, s * v.y, s * v.z); }
INLINE Vec plusTimes(Vec a, real s, Vec v) { return vec(a.x + s * v.x, a.y + s * v.y, a.z + s * v.z); }
INLINE Vec absolute(Vec v) { return vec(fabs(v.x), fabs(v.y), fabs(v.z)); }
INLINE Vec selectVec(boolean first, Vec a, Vec b) { return vec(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z); }
INLINE Vec crossProduct(Vec a, Vec b) { return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
INLINE real dotProduct(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE real maxNorm(Vec v) { return maximum(maximum(fabs(v.x), fabs(v.y)), fabs(v.z)); }
// clang-format on

// A 3 × 3 matrix in each lane, by rows.
typedef struct {
    Vec x, y, z;
} Matrix;

INLINE Vec apply(Matrix m, Vec v)
{
    return vec(dotProduct(m.x, v), dotProduct(m.y, v), dotProduct(m.z, v));
}

INLINE Matrix matrixOf(const float4* rows)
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

// One dimension of Sobol's point number `index` << `shift`, where `index` has `count` bits.
INLINE bits sobolDigits(bits index, uint shift, uint count, uint dimension, constant uint8* directions)
{
    bits digits = 0;
    for (uint bit = 0; bit < count; ++bit)
        digits ^= -((index >> bit) & 1U) & ((constant uint*)directions)[8 * (shift + bit) + dimension];
    return digits;
}

// The top 23 bits, as a number strictly between 0 and 1.
INLINE real unitInterval(bits x)
{
    return asReal((x >> 9) | 0x3f800000U) - (1.0f - 0x1p-24f);
}
