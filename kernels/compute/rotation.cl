// Rotations, as what they add to a vector.

// A rotation by the angle φ: v = axis · sin(φ/2), w = cos(φ/2).
typedef struct {
    Vec v;
    real w;
} Quaternion;

// From a rotation vector, which is the axis times φ.
INLINE Quaternion quaternionOf(Vec radians)
{
    const float tinyAngle = 1e-20f; // keeps sin(φ/2)/φ from being 0/0
    const real angle = squareRoot(dotProduct(radians, radians)) + tinyAngle;
    const Quaternion q = {times(divide(sinPi(0.5f * M_1_PI_F * angle), angle), radians),
                          cosPi(0.5f * M_1_PI_F * angle)};
    return q;
}

// What a rotation adds to a vector: 2w·(v × a) + 2v × (v × a). A float holds that more finely than the rotated vector.
INLINE Vec rotationChange(Quaternion q, Vec a)
{
    const Vec twice = times(2.0f, crossProduct(q.v, a));
    return plusTimes(crossProduct(q.v, twice), q.w, twice);
}
