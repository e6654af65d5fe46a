#include "engine/samples/particle/interaction.h"

#include "engine/compute/fft.h"
#include "engine/samples/particle/coupling.h"

#include <numeric>

namespace fringelight {

Eigen::Vector3i Interaction::boxFor(const Eigen::Vector3i& size)
{
    return size.unaryExpr([](int cells) { return fastLength(std::max(cells, 2)); });
}

void Interaction::prepare(const Inputs& inputs)
{
    if (inputs == m_inputs)
        return;
    const Inputs old = std::exchange(m_inputs, {});
    m_box = boxFor(inputs.size);
    m_work.reserve<cl_float2>(m_compute, 24 * m_box.cast<size_t>().prod());
    if (constexpr size_t mostPlans = 32; m_plans.size() > mostPlans)
        m_plans.clear();
    std::unique_ptr<PaddedFft>& plan = m_plans[{m_box[0], m_box[1], m_box[2]}];
    if (!plan)
        plan = PaddedFft::make(m_compute, m_box, work());
    m_fft = plan.get();
    if (old.size != inputs.size || old.k != inputs.k || old.model != inputs.model)
        prepareDirect(inputs);
    if (inputs.mirror)
        prepareReflected(inputs, *inputs.mirror);
    m_inputs = inputs;
}

void Interaction::prepareDirect(const Inputs& inputs)
{
    // G has an entry for each squared distance, unless the box is so long and thin that it has fewer cells than that.
    const int64_t squares = (m_box.array() - 1).cast<int64_t>().square().sum() + 1;
    const bool byCell = squares > m_box.prod();
    std::vector<cl_float4> table(byCell ? m_box.prod() : squares);
    for (int i = 1; i < std::ssize(table); ++i) {
        const int column = i / m_box.z();
        const std::div_t level = std::div(column, m_box.y());
        const double distance = byCell ? std::hypot(level.quot, level.rem, i % m_box.z()) : std::sqrt(i);
        const auto [isotropic, radial] =
            (inputs.model == Polarizability::Fcd ? filteredGreen : pointGreen)(inputs.k, distance);
        table[i] = toFloat4({isotropic.real(), isotropic.imag(), radial.real()}, radial.imag());
    }
    m_table.upload(m_compute, table);
    m_direct.reserve<cl_float2>(m_compute, 6 * octant());
    for (const cl_uint across : {0U, 1U}) {
        m_compute.launch(kernel("fillDirect"), 0, m_box.prod(), boxArgument(), m_table.buffer(), cl_uint(byCell),
                         across, work());
        m_fft->transform(work(), -1);
        m_compute.launch(kernel("foldTensor"), 0, octant(), boxArgument(), work(), across, cl_int(-1),
                         m_direct.buffer());
    }
}

void Interaction::prepareReflected(const Inputs& inputs, const Mirror& mirror)
{
    std::map<double, cl_int> ringOfSquare;
    const auto squareAt = [&](int column) {
        return std::pow(std::min(column / m_box[1], inputs.size[0] - 1), 2) +
               std::pow(std::min(column % m_box[1], inputs.size[1] - 1), 2);
    };
    std::vector<cl_int> rings(m_box.head<2>().prod());
    for (int column = 0; column < std::ssize(rings); ++column)
        ringOfSquare[squareAt(column)] = 0;
    std::vector<double> rhos;
    for (auto& [square, ring] : ringOfSquare) {
        ring = cl_int(rhos.size());
        rhos.push_back(std::sqrt(square));
    }
    for (int column = 0; cl_int & ring : rings)
        ring = ringOfSquare[squareAt(column++)];
    std::vector<double> zs(2 * size_t(m_box.z()));
    std::iota(zs.begin(), zs.end(), 2.0 * inputs.gap);

    m_table.upload(m_compute, reflectionTable(mirror, inputs.k, rhos, zs));
    m_rings.upload(m_compute, rings);
    const size_t count = octant() / (m_box[2] + 1) * zs.size();
    m_reflected.reserve<cl_float2>(m_compute, 6 * count);
    for (const cl_uint across : {0U, 1U}) {
        for (const cl_int upper : {0, 1}) {
            m_compute.launch(kernel("fillReflected"), 0, m_box.prod(), boxArgument(), m_table.buffer(),
                             m_rings.buffer(), across, upper, work());
            m_fft->transform(work(), -1);
            m_compute.launch(kernel("foldTensor"), 0, count, boxArgument(), work(), across, upper,
                             m_reflected.buffer());
        }
    }
}

void Interaction::apply()
{
    m_fft->transform(work(), -1);
    const cl_uint perRow = m_compute.isGpu() ? m_box.z() + 1 : 1;
    m_compute.launch(kernel("applyInteraction"), 0, 4 * octant() / (m_box.z() + 1) * perRow, boxArgument(), perRow,
                     m_direct.buffer(), m_inputs.mirror ? m_reflected.buffer() : cl::Buffer(), work());
    m_fft->transform(work(), 1);
}

} // namespace fringelight
