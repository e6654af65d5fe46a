// Writes a detector as a CrystFEL geometry.
#include "engine/base/maps.h"
#include "engine/base/text.h"
#include "engine/io/formats.h"

#include <map>

namespace fringelight {
namespace {

QString plain(double number)
{
    return numberText(roundedTo(number, 12) + 0.0); // adding 0 drops the sign of −0
}

QString directionText(const Vector3& direction)
{
    QStringList terms;
    for (int i = 0; i < 3; ++i)
        if (i < 2 || std::abs(direction[i]) > 1e-12)
            terms << (direction[i] < 0.0 ? "-" : "+") + QString::number(std::abs(direction[i]), 'f', 12) + "xyz"[i];
    return terms.join(' ');
}

QString keyLines(const QString& owner, const std::vector<std::pair<QString, QString>>& keys)
{
    QString text = "\n";
    for (const auto& [key, value] : keys)
        text += owner + '/' + key + " = " + value + '\n';
    return text;
}

QString panelText(const Panel& panel, const DataLayout& layout, double clenMm)
{
    const std::vector<size_t> origin = layout.indicesOf(panel.dataStart);
    const double pixelMm = panel.fastMm.norm();
    std::vector<std::pair<QString, QString>> keys{
        {"min_fs", QString::number(origin[layout.fastAxis])},
        {"max_fs", QString::number(origin[layout.fastAxis] + panel.width - 1)},
        {"min_ss", QString::number(origin[layout.slowAxis])},
        {"max_ss", QString::number(origin[layout.slowAxis] + panel.height - 1)},
        {"res", plain(1000.0 / pixelMm)},
        {"corner_x", plain(panel.cornerMm.x() / pixelMm)},
        {"corner_y", plain(panel.cornerMm.y() / pixelMm)},
        {"coffset", plain((panel.cornerMm.z() - clenMm) / 1000.0)},
        {"fs", directionText(panel.fastMm / pixelMm)},
        {"ss", directionText(panel.slowMm / pixelMm)}};
    const std::map<size_t, QString> axes{{layout.fastAxis, "fs"}, {layout.slowAxis, "ss"}};
    for (size_t i = 0; i < origin.size(); ++i)
        keys.emplace_back(QStringLiteral("dim%1").arg(i + 1), valueOr(axes, i, QString::number(origin[i])));
    return keyLines(panel.name, keys);
}

/// As a box of indices. A region that lies askew on its panel is left to the mask, like the round beam stop.
QString badRegionText(const BadRegion& region, const Detector& detector, size_t number)
{
    const Eigen::Matrix2d linear = region.toBox.leftCols<2>();
    if (!linear.isDiagonal(0.0) && !linear.rowwise().reverse().isDiagonal(0.0))
        return {};
    const Panel& panel = detector.panels[region.panel];
    const Eigen::Array2d one = linear.inverse() * (region.low - region.toBox.col(2));
    const Eigen::Array2d other = linear.inverse() * (region.high - region.toBox.col(2));
    const Eigen::Array2d first = (one.min(other) - 0.5).ceil().max(0.0);
    const Eigen::Array2d last = (one.max(other) - 0.5).floor().min(Eigen::Array2d(panel.width - 1, panel.height - 1));
    if ((first > last).any())
        return {};
    const std::vector<size_t> origin = detector.layout.indicesOf(panel.dataStart);
    const auto fs = double(origin[detector.layout.fastAxis]);
    const auto ss = double(origin[detector.layout.slowAxis]);
    return keyLines(QStringLiteral("bad%1").arg(number), {{"panel", panel.name},
                                                          {"min_fs", plain(fs + first[0])},
                                                          {"max_fs", plain(fs + last[0])},
                                                          {"min_ss", plain(ss + first[1])},
                                                          {"max_ss", plain(ss + last[1])}});
}

} // namespace

QString geometryText(const Detector& detector, double energyEv, const Radiation& radiation)
{
    QString beam = (&radiation == &electrons ? "electron_voltage = " : "photon_energy = ") + plain(energyEv);
    if (&radiation == &neutrons)
        beam = "wavelength = " + plain(1.0 / radiation.kOf(energyEv)) + " A";
    const double clenMm = detector.meanCornerMm().z();
    QString text = "; Written by Fringelight " FRINGELIGHT_VERSION ", for its HDF5 files of this detector.\n" + beam +
                   "\nclen = " + plain(clenMm / 1000.0) +
                   "\nadu_per_photon = 1\ndata = /entry/data/data\ndim0 = %\n"
                   "mask = /entry/instrument/detector/pixel_mask\nmask_good = 0x0\nmask_bad = 0xFFFF\n";
    for (const Panel& panel : detector.panels)
        text += panelText(panel, detector.layout, clenMm);
    for (size_t i = 0; i < detector.badRegions.size(); ++i)
        text += badRegionText(detector.badRegions[i], detector, i);
    return text;
}

} // namespace fringelight
