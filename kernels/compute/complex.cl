// A complex number in each lane, and how lists of those and of vectors are stored.

typedef struct {
    real re, im;
} Complex;

// clang-format off
INLINE Complex cartesian(real re, real im) { const Complex z = {re, im}; return z; }
INLINE Complex sum(Complex a, Complex b) { return cartesian(a.re + b.re, a.im + b.im); }
INLINE Complex difference(Complex a, Complex b) { return cartesian(a.re - b.re, a.im - b.im); }
INLINE Complex scaled(real s, Complex z) { return cartesian(s * z.re, s * z.im); }
INLINE Complex product(Complex a, Complex b) { return cartesian(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }
INLINE Complex timesI(Complex z) { return cartesian(-z.im, z.re); }
INLINE real squaredModulus(Complex z) { return z.re * z.re + z.im * z.im; }
// clang-format on

// exp(2πi x), within 6e-6, by fitted polynomials over one period.
INLINE Complex expTwoPiI(real x)
{
#ifdef NATIVE_MATH
    return cartesian(native_cos(2.0f * M_PI_F * x), native_sin(2.0f * M_PI_F * x));
#else
    x -= nearestInteger(x);
    const real s = x * x;
    const real cosine =
        0.99999922f + s * (-19.7389825f + s * (64.9287266f + s * (-85.2723963f + s * (58.794035f + s * -21.0767754f))));
    const real sine = x * (6.2830558f + s * (-41.3312142f + s * (81.3668143f + s * (-74.4779983f + s * 32.7813882f))));
    return cartesian(cosine, sine);
#endif
}

// Lists of vectors and of complex numbers are stored as planes, `count` apart.
INLINE Vec loadVec(global const float* at, size_t count)
{
    return vec(LOAD(at), LOAD(at + count), LOAD(at + 2 * count));
}

INLINE void storeVec(Vec v, global float* at, size_t count)
{
    STORE(v.x, at);
    STORE(v.y, at + count);
    STORE(v.z, at + 2 * count);
}

INLINE Complex loadComplex(global const float* at, size_t count)
{
    return cartesian(LOAD(at), LOAD(at + count));
}

INLINE void storeComplex(Complex z, global float* at, size_t count)
{
    STORE(z.re, at);
    STORE(z.im, at + count);
}
