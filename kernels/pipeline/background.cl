// What surrounds the sample: the background that it adds, and what it does to a pattern that was computed without it.

// A table of photons per steradian, at `steps` + 1 equal steps of |u − ẑ| from 0 to 2, times P.
INLINE real scatteredAlong(Vec u, global const float* table, uint steps, Polarization polarization)
{
    const float lastPosition = steps * (1.0f - FLT_EPSILON); // just short of the last entry, which has none after it
    const real position = minimum(0.5f * steps * squareRoot(dotProduct(deflection(u), deflection(u))), lastPosition);
    const bits below = toBits(position);
    return mix(gather(table, below), gather(table, below + 1), position - toReal(below)) *
           polarizationFactor(polarization, u);
}

// The share of the photons along u that a sensor of that μ stops. Without a sensor, all count.
INLINE real efficiencyAlong(Vec u, float3 normal, float mu, const FlightPath* path)
{
    const float grazing = 1e-6f;
    if (path->sensorThickness == 0.0f)
        return 1.0f;
    return absorbed(divide(mu * path->sensorThickness, maximum(fabs(dotProduct(u, broadcast(normal))), grazing)));
}

// The share of a pixel at r that a source of that radius lights, past the beam stop. The shadow's edge is a ramp.
INLINE real litShare(Vec r, float pixel, float sourceRadius, const FlightPath* path)
{
    if (path->stopRadius == 0.0f)
        return 1.0f;
    const real scale = divide(path->stopDistance, maximum(r.z, path->stopDistance)); // to the stop's plane
    const real ramp = pixel * scale + 2.0f * sourceRadius * (1.0f - scale);
    return r.z > path->stopDistance ? pastBeamStop(scale * r.x, scale * r.y, ramp, path) : 1.0f;
}

// How far along the beam a pixel at r can see the air. The stop ends the beam, and it and its arm hide the last
// stretch before that. A ray from z meets their plane at the share (stop − z)/(r_z − z) of the pixel's x and y.
INLINE real lastVisible(Vec r, real rho, float armHalfWidth, global const Panel* panel, const FlightPath* path)
{
    const float3 normal = normalOf(panel);
    const float panelZ = normal.z > 0.0f ? dot(normal, panel->corner.xyz) / normal.z : INFINITY;
    const float openEnd = fmin(panelZ, 1e4f); // where the beam meets the panel's plane, or else ten metres on
    if (path->stopRadius == 0.0f || path->stopDistance >= openEnd)
        return openEnd;
    const real offArm = fabs(r.y * path->arm.x - r.x * path->arm.y) + TINY_LENGTH;
    const real byArm = r.x * path->arm.x + r.y * path->arm.y > 0.0f ? divide(armHalfWidth, offArm) : 0.0f;
    const real hidden = minimum(maximum(divide(path->stopRadius, rho), byArm), 0.9999f);
    return r.z > path->stopDistance ? divide(path->stopDistance - hidden * r.z, 1.0f - hidden) : path->stopDistance;
}

// ∫ dz · table · P · cos(incidence)/distance² · attenuation · efficiency along the beam, for a pixel at r. With ρ the
// pixel's distance from the beam and ψ the scattering angle, dz/distance² = dψ/ρ, and the integrand is smooth in ψ.
INLINE real scatteredByAir(Vec r, float armHalfWidth, global const Panel* panel, const FlightPath* path, float airMu,
                           float sensorMu, global const float* table, uint steps, Polarization polarization)
{
    const float nodes[6] = {0.033765243f, 0.169395307f, 0.380690407f,
                            0.619309593f, 0.830604693f, 0.966234757f}; // Gauss's
    const float weights[6] = {0.085662246f, 0.180380787f, 0.233956967f, 0.233956967f, 0.180380787f, 0.085662246f};
    const float3 normal = normalOf(panel);
    const real rho =
        maximum(squareRoot(r.x * r.x + r.y * r.y), 0.25f * length(panel->fast.xyz)); // a pixel's mean 1/ρ is finite
    const real first = atan2(rho, r.z + path->airUpstream);
    const real span = maximum(atan2(rho, r.z - lastVisible(r, rho, armHalfWidth, panel, path)) - first, 0.0f);
    real sum = 0.0f;
    for (int i = 0; i < 6; ++i) {
        const real psi = M_1_PI_F * (first + nodes[i] * span);
        const real sine = sinPi(psi);
        const Vec u = vec(divide(r.x * sine, rho), divide(r.y * sine, rho), cosPi(psi));
        const real flown =
            r.z + divide(rho * (1.0f - u.z), sine + TINY_LENGTH); // beyond the sample, by beam and ray together
        sum += weights[i] * scatteredAlong(u, table, steps, polarization) *
               maximum(dotProduct(u, broadcast(normal)), 0.0f) * expMinus(airMu * flown) *
               efficiencyAlong(u, normal, sensorMu, path);
    }
    return divide(sum * span, rho);
}

// Adds the photons that each pixel counts of the background at the sample and of the air, for lines of the spectrum
// that share their μ. The air's table is for each mm of it, and has no steps if there is none.
// Launch: an item for each WIDTH entries of the image.
// Updates image, or writes it `afresh`. Masked pixels are 0.
// Accuracy: the tables are interpolated linearly, at the pixel's centre. The air's integral is right to about 1%.
kernel void addBackground(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
                          global float* image, uint afresh, Polarization polarization, const FlightPath path,
                          float airMu, float sensorMu, float sourceRadius, global const float* table, uint steps,
                          global const float* airTable, uint airSteps)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint pixel = item * WIDTH;
    global const Panel* panel = panelOf(pixel, panels, panelCount);
    const Vec r = pixelCenters(pixel, panel);
    const real inverseDistance = inverseSqrt(dotProduct(r, r));
    const Vec u = times(inverseDistance, r);
    real photons = scatteredAlong(u, table, steps, polarization) * panel->volume * inverseDistance * inverseDistance *
                   inverseDistance * litShare(r, length(panel->fast.xyz), sourceRadius, &path) *
                   efficiencyAlong(u, normalOf(panel), sensorMu, &path);
    if (airSteps > 0) {
        real air =
            scatteredByAir(r, path.armHalfWidth, panel, &path, airMu, sensorMu, airTable, airSteps, polarization);
        if (path.armTransmission > 0.0f)
            air = mix(air, scatteredByAir(r, 0.0f, panel, &path, airMu, sensorMu, airTable, airSteps, polarization),
                      path.armTransmission);
        photons =
            photons * expMinus(divide(airMu, inverseDistance)) + length(cross(panel->fast.xyz, panel->slow.xyz)) * air;
    }
    STORE(isMasked(mask + pixel) ? 0.0f : photons + (afresh ? 0.0f : LOAD(image + pixel)), image + pixel);
}

// result = image + background.
// Launch: an item for each WIDTH entries of the image.
kernel void addImages(uint first, uint end, global const float* image, global const float* background,
                      global float* result)
{
    const uint item = first + get_global_id(0);
    if (item < end)
        STORE(LOAD(image + item * WIDTH) + LOAD(background + item * WIDTH), result + item * WIDTH);
}

// The image at (fast, slow), between the centres of its pixels. It is 0 off the panel.
INLINE real imageAt(real fast, real slow, global const float* image, global const Panel* panel)
{
    real sum = 0.0f;
    for (int corner = 0; corner < 4; ++corner) {
        const real f = floor(fast) + (float)(corner % 2);
        const real s = floor(slow) + (float)(corner / 2);
        const boolean inside = f >= 0.0f && s >= 0.0f && f < (float)panel->width && s < (float)panel->height;
        const bits index = inside ? toBits(s) * panel->width + toBits(f) : 0U;
        sum += inside ? (1.0f - fabs(fast - f)) * (1.0f - fabs(slow - s)) * gather(image + panel->start, index) : 0.0f;
    }
    return sum;
}

#define SENSOR_DEPTHS 8 // each of which stops an equal share

// Takes a pattern past the beam stop, through the air, and into the sensor, where a slanting ray moves on sideways:
//     result(p) = lit share · exp(−μ_air · r) · efficiency · mean over the depths of image(p − depth · u).
// Launch: an item for each WIDTH entries of the image.
// Reads image. Writes result, in which masked pixels are 0.
// Accuracy: a spot's total and centroid are right. Interpolating widens it by up to a quarter of a pixel².
kernel void followFlightPath(uint first, uint end, global const Panel* panels, uint panelCount,
                             global const uchar* mask, global const float* image, global float* result,
                             const FlightPath path, float airMu, float sensorMu)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint pixel = item * WIDTH;
    global const Panel* panel = panelOf(pixel, panels, panelCount);
    const Vec r = pixelCenters(pixel, panel);
    const real distance = squareRoot(dotProduct(r, r));
    const Vec u = times(divide(1.0f, distance), r);
    const real efficiency = efficiencyAlong(u, normalOf(panel), sensorMu, &path);
    real photons = LOAD(image + pixel);
    if (path.sensorThickness > 0.0f) {
        const bits index = pixel - panel->start + lane();
        const Vec slant = apply(toPanelOf(panel), u);
        photons = 0.0f;
        for (int i = 0; i < SENSOR_DEPTHS; ++i) {
            const real length = divide(lengthsToAbsorb((i + 0.5f) / SENSOR_DEPTHS * efficiency), sensorMu);
            photons += imageAt(toReal(index % panel->width) - length * slant.x,
                               toReal(index / panel->width) - length * slant.y, image, panel) /
                       SENSOR_DEPTHS;
        }
    }
    photons *= efficiency * expMinus(airMu * distance) * litShare(r, length(panel->fast.xyz), 0.0f, &path);
    STORE(isMasked(mask + pixel) ? 0.0f : photons, result + pixel);
}
