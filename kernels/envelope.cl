// A density that follows one axis's sin²(Nπδ)/sin²(πδ) but for its fringes, and whose integral can be inverted.

// The envelope of one axis is min(1, w²/δ²). This is its integral from δ to +∞, in units of w.
INLINE real tailFrom(real delta, real w)
{
    return fabs(delta) <= w ? 2.0f - divide(delta, w) : divide(w, delta) + (delta < 0.0f ? (real)4.0f : 0.0f);
}

// The envelope of an axis, over the span that a cell has of it.
typedef struct {
    real w;
    real sign;       // of δ₀. The span is mirrored to the positive side, where the tail's integral keeps its digits.
    real tail, mass; // the integrals beyond the span and over it
    real peak;       // the greatest density, or 0 if the envelope is so flat that uniform draws serve
} Envelope;

INLINE Envelope envelopeOf(real delta, Vec row, real w)
{
    const real halfSpan = 0.5f * (fabs(row.x) + fabs(row.y) + fabs(row.z));
    const real from = fabs(delta) - halfSpan;
    const real to = fabs(delta) + halfSpan;
    const real closest = maximum(from, w);
    Envelope e;
    e.w = w;
    e.sign = delta < 0.0f ? (real)-1.0f : 1.0f;
    e.tail = tailFrom(to, w);
    e.mass = maximum(tailFrom(from, w) - e.tail, 1e-12f);
    e.peak = minimum(to, 0.5f) > 6.0f * closest ? divide(w, square(closest) * e.mass) : 0.0f;
    return e;
}

INLINE real drawFrom(Envelope e, real uniform)
{
    const real tail = e.tail + uniform * e.mass;
    return e.sign * (fabs(tail - 2.0f) <= 1.0f ? (2.0f - tail) * e.w
                                               : divide(e.w, tail < 2.0f ? tail : minimum(tail - 4.0f, -1e-7f)));
}

INLINE real densityOf(Envelope e, real delta)
{
    return divide(e.w, square(maximum(fabs(delta), e.w)) * e.mass);
}
