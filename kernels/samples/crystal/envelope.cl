// The density from which one index is drawn: e(δ) = min(1, w²/δ²), a flat core with a wing on either side. With
// w = 1/(πN) it follows the Laue function sin²(Nπδ)/sin²(πδ) but for its fringes, and its integral can be inverted.

// The envelopes' w, in units of 1/N.
#if defined(ELLIPSOID)
#define PEAK_WIDTH 0.8f // wider, since a round peak's first rings lie where the axes' envelopes are all low
#elif defined(HEXAGONAL_PRISM)
#define PEAK_WIDTH 0.45f // between a box and an ellipsoid
#else
#define PEAK_WIDTH M_1_PI_F // the wings then touch the top of each fringe
#endif

#define CORE_AREA 2.0f     // ∫e in units of w, from −w to w. Each wing adds 1.
#define ENVELOPE_AREA 4.0f // from −∞ to ∞

// An axis is worth steering by only if its span goes out this many times as far from the peak as it comes in, so that
// e changes by the square of that.
#define SHARPNESS 6.0f

// T(δ) = ∫e from δ to +∞, in units of w: w/δ above the core, 2 − δ/w within it, and 4 + w/δ below it.
INLINE real tailFrom(real delta, real w)
{
    const real inCore = 0.5f * ENVELOPE_AREA - divide(delta, w);
    const real inWing = divide(w, delta) + (delta < 0.0f ? (real)ENVELOPE_AREA : 0.0f);
    return fabs(delta) <= w ? inCore : inWing;
}

// The δ at which T(δ) = tail.
INLINE real inverseTail(real tail, real w)
{
    const float middle = 0.5f * ENVELOPE_AREA;
    const float leastTail = 1e-7f; // rounding may leave nothing of the lower wing to divide by
    const real wOverDelta = tail < middle ? tail : minimum(tail - ENVELOPE_AREA, -leastTail);
    return fabs(tail - middle) <= 0.5f * CORE_AREA ? (middle - tail) * w : divide(w, wOverDelta);
}

// The envelope of an axis, normalised over the span that a stratum has of it.
typedef struct {
    real w;
    real sign;       // of δ₀. The span is mirrored to the positive side, where T is small and keeps its digits.
    real tail, mass; // the integrals beyond the span and over it
    real peak;       // the greatest density, or 0 if the envelope is so flat that uniform draws serve
} Envelope;

// For the index δ = delta + gradient·t, with t in [−½, ½]³.
INLINE Envelope envelopeOf(real delta, Vec gradient, real w)
{
    const float leastMass = 1e-12f; // an index that does not change has none, and it is divided by
    const real halfSpan = 0.5f * (fabs(gradient.x) + fabs(gradient.y) + fabs(gradient.z));
    const real from = fabs(delta) - halfSpan;
    const real to = fabs(delta) + halfSpan;
    const real closest = maximum(from, w);
    Envelope e;
    e.w = w;
    e.sign = delta < 0.0f ? (real)-1.0f : 1.0f;
    e.tail = tailFrom(to, w);
    e.mass = maximum(tailFrom(from, w) - e.tail, leastMass);
    const boolean isSharp = minimum(to, 0.5f) > SHARPNESS * closest;
    e.peak = isSharp ? divide(w, square(closest) * e.mass) : 0.0f;
    return e;
}

// The δ for a uniform number, by inversion.
INLINE real drawFrom(Envelope e, real uniform)
{
    return e.sign * inverseTail(e.tail + uniform * e.mass, e.w);
}

// p(δ) = e(δ) / (w · mass)
INLINE real densityOf(Envelope e, real delta)
{
    return divide(e.w, square(maximum(fabs(delta), e.w)) * e.mass);
}
