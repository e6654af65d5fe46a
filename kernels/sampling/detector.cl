// Where the pixels are, and the factors that depend on their direction alone.
// An image holds panel after panel, each starting at a multiple of 16 entries, so the lanes of an item share a panel.

// The panel that holds an entry of the image, by bisection.
INLINE global const Panel* panelOf(uint pixel, global const Panel* panels, uint panelCount)
{
    while (panelCount > 1) {
        const uint below = panelCount / 2;
        panels += panels[below].start <= pixel ? below : 0;
        panelCount -= below;
    }
    return panels;
}

// The corners of WIDTH pixels from `first` on, in mm.
INLINE Vec pixelCorners(uint first, global const Panel* panel)
{
    const uint index = first - panel->start;
    const real column = toReal(lane() + index % panel->width);
    const real rows = WIDTH == 1 ? 0.0f : floor((column + 0.5f) / (float)panel->width); // lanes may wrap to later rows
    const Vec start =
        plusTimes(broadcast(panel->corner.xyz), rows + (float)(index / panel->width), broadcast(panel->slow.xyz));
    return plusTimes(start, column - rows * (float)panel->width, broadcast(panel->fast.xyz));
}

// Their centres.
INLINE Vec pixelCenters(uint first, global const Panel* panel)
{
    return plus(pixelCorners(first, panel), broadcast(0.5f * (panel->fast.xyz + panel->slow.xyz)));
}

// u − ẑ for a unit vector u. Near the beam u_z − 1 would cancel, so it is taken as −(u_x² + u_y²)/(1 + u_z).
INLINE Vec deflection(Vec u)
{
    return vec(u.x, u.y, u.z > 0.0f ? divide(u.x * u.x + u.y * u.y, -1.0f - u.z) : u.z - 1.0f);
}

// P, as arguments.h defines it.
INLINE real polarizationFactor(Polarization p, Vec u)
{
    return maximum(1.0f - p.along * square(u.x * p.x + u.y * p.y) - p.across * square(u.y * p.x - u.x * p.y), 0.0f);
}
