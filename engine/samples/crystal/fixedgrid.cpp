#include "engine/samples/crystal/fixedgrid.h"

#include "engine/base/error.h"
#include "engine/samples/crystal/shapes.h"
#include "engine/sampling/planewaves.h"

namespace fringelight {
namespace {

constexpr size_t texelsPerFringe = 64; // linear interpolation is then right to 3e-4
constexpr size_t tableRow = 4096;
constexpr cl_uint samplesPerVisit = 2048; // a pixel with more is visited again, so that no launch is long

ProgramSource program(LatticeFactor factor, const DeviceCrystal& crystal)
{
    ProgramSource source = crystal.program({"samples/crystal/fixedgrid.cl"});
    if (factor == LatticeFactor::Table)
        source.defines.insert(source.defines.end(),
                              {"LATTICE_TABLE", integerDefine("TEXELS_PER_FRINGE", texelsPerFringe),
                               integerDefine("TABLE_ROW", tableRow)});
    return source;
}

Sampling samplingFor(const Setup& setup, Quality quality)
{
    Sampling sampling = setup.sampling;
    if (quality == Quality::Draft) {
        sampling.subpixels = std::min(sampling.subpixels, 4);
        sampling.wavelengths = std::min(sampling.wavelengths, 16);
        sampling.tilts = std::min(sampling.tilts, 2);
    }
    if (quality == Quality::Draft || crystalOf(setup).settings.shape != CrystalShape::Box)
        sampling.latticeFactor = LatticeFactor::Direct;
    if (!setup.hasTilts())
        sampling.tilts = 1;
    return sampling;
}

/// OpenCL 1.2 makes images optional, and those of one float too.
bool hasImage(const Compute& compute, size_t rows)
{
    const cl::Device& device = compute.device();
    if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE || rows > device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>())
        return false;
    std::vector<cl::ImageFormat> formats;
    compute.context().getSupportedImageFormats(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &formats);
    return std::ranges::any_of(formats, [](const cl::ImageFormat& format) {
        return format.image_channel_order == CL_R && format.image_channel_data_type == CL_FLOAT;
    });
}

/// The work of a sub-pixel, in which its direction counts as one line.
double subpixelCost(const Setup& setup, size_t lines)
{
    return double(lines) * pointCost(crystalOf(setup).settings) + 1.0;
}

} // namespace

double FixedGrid::firstPassMs(const Setup& setup, const Target& target, Quality quality) const
{
    if (quality == Quality::Full && !m_crystal.isPrepared(setup))
        return HUGE_VAL;
    const Sampling sampling = samplingFor(setup, quality);
    const double cost = sampling.tilts * std::pow(sampling.subpixels, 2) *
                        subpixelCost(setup, setup.spectrum.lines(sampling.wavelengths).size());
    return m_pacers[size_t(sampling.latticeFactor)].expectedMs(target.length() / m_compute.width(), cost);
}

void FixedGrid::start(const Setup& setup, const DeviceTarget& target, Quality quality)
{
    m_setup = &setup;
    m_target = &target;
    m_quality = quality;
    m_sampling = samplingFor(setup, quality);
    std::vector<cl_float2> lines;
    for (const Band& line : setup.spectrum.lines(m_sampling.wavelengths, setup.radiation()))
        lines.push_back({{float(line.k),
                          float(line.weight / m_sampling.tilts / toVector(crystalOf(setup).settings.cells).prod())}});
    std::ranges::sort(lines, {}, [](const cl_float2& line) { return line.s[0]; });
    m_lines.upload(m_compute, lines);
    m_lineCount = cl_uint(lines.size());
    if (m_sampling.latticeFactor == LatticeFactor::Table)
        latticeTable(0); // without images the program would not even build
    m_crystal.load(m_compute, setup);
    m_tilt = 0;
    m_subpixel = 0;
    m_item = 0;
}

Progress FixedGrid::step()
{
    if (const std::optional<Progress> waiting = m_crystal.prepare(m_compute, *m_setup, m_quality))
        return *waiting;
    const auto side = cl_uint(m_sampling.subpixels);
    const cl_uint visitEnd = std::min(side * side, m_subpixel + std::max(samplesPerVisit / m_lineCount, 1U));
    const size_t items = m_target->length() / m_compute.width();
    cl::Kernel& kernel = m_compute.kernel(program(m_sampling.latticeFactor, m_crystal), "fixedGrid");
    const auto afresh = cl_uint(m_subpixel == 0 && m_tilt == 0);
    const double cost = (visitEnd - m_subpixel) * subpixelCost(*m_setup, m_lineCount);

    const auto advance = [&](const auto&... tables) {
        m_item = m_pacers[size_t(m_sampling.latticeFactor)].advance(
            m_compute, m_item, items, cost, [&](size_t first, size_t end) {
                m_compute.launch(kernel, first, end, m_target->panels(), m_target->panelCount(), m_target->mask(),
                                 m_target->photons(), tiltedCrystal(), m_crystal.intensities(), m_lines.buffer(),
                                 m_lineCount, side, m_subpixel, visitEnd, afresh, tables...);
            });
    };
    if (m_sampling.latticeFactor == LatticeFactor::Table)
        advance(latticeTable(0), latticeTable(1), latticeTable(2));
    else
        advance(m_crystal.columns());

    const double done =
        m_tilt + (m_subpixel + (visitEnd - m_subpixel) * double(m_item) / double(items)) / (side * side);
    if (m_item == items) {
        m_item = 0;
        m_subpixel = visitEnd % (side * side);
        m_tilt += m_subpixel == 0 ? 1 : 0;
    }
    const bool final = m_tilt == m_sampling.tilts;
    return {.passes = final ? 1 : 0, .final = final, .fraction = done / m_sampling.tilts};
}

kernel::Crystal FixedGrid::tiltedCrystal() const
{
    const Tilt tilt = fixedTilt(*m_setup, m_tilt, m_sampling.tilts);
    return m_crystal.tilted(tilt.turn, tilt.beam);
}

const cl::Image2D& FixedGrid::latticeTable(int axis)
{
    const int cells = crystalOf(*m_setup).settings.cells[axis];
    return m_tables[axis].get(cells, [&] {
        const size_t rows = texelsPerFringe * cells / 2 / tableRow + 1;
        if (!hasImage(m_compute, rows))
            throw KeyError("sampling.lattice_factor",
                           m_compute.name() + " has no image that can hold this table; give \"direct\"");
        cl::Image2D table(m_compute.context(), CL_MEM_READ_WRITE, {CL_R, CL_FLOAT}, tableRow + 1, rows);
        m_compute.launch(m_compute.kernel(program(LatticeFactor::Table, m_crystal), "fillLatticeTable"), 0,
                         rows * (tableRow + 1), float(cells), table);
        return table;
    });
}

} // namespace fringelight
