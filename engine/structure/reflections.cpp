// Merged data as crystallographers deposit them: MTZ and structure-factor mmCIF.
#include "engine/structure/reflections.h"

#include "engine/scene/error.h"
#include "engine/scene/files.h"
#include "engine/structure/cif.h"
#include "engine/structure/formats.h"
#include "engine/structure/symmetry.h"

#include <gemmi/mtz.hpp>
#include <gemmi/numb.hpp>

namespace fringelight {
namespace {

namespace cif = gemmi::cif;

/// The mean intensity of those values that were measured: one, or a Friedel pair.
double meanIntensity(const std::vector<double>& values, bool amplitudes)
{
    double sum = 0.0;
    int count = 0;
    for (const double value : values) {
        if (std::isfinite(value)) {
            sum += amplitudes ? value * value : value;
            ++count;
        }
    }
    return count > 0 ? std::max(sum / count, 0.0) : 0.0;
}

Reflections readMtz(const QByteArray& bytes, const QString& path)
{
    gemmi::Mtz mtz;
    try {
        gemmi::MemoryStream stream(bytes.constData(), bytes.size());
        mtz.read_all_headers(stream);
        if (mtz.nreflections < 0 || mtz.columns.size() < 3 ||
            double(mtz.nreflections) * double(mtz.columns.size()) * sizeof(float) > double(bytes.size()))
            throw std::runtime_error("its header does not fit its size");
        mtz.read_raw_data(stream);
    } catch (const std::exception& error) {
        throw InputError(path,
                         QStringLiteral("is a damaged MTZ file (%1); copy or download it again").arg(error.what()));
    }
    if (!mtz.batches.empty())
        throw InputError(path, "holds unmerged observations; merge them first, such as with gemmi merge");
    const gemmi::UnitCell& given = mtz.get_cell();
    const Cell cell{given.a, given.b, given.c, given.alpha, given.beta, given.gamma};
    QStringList triplets;
    for (const gemmi::Op& operation : mtz.symops)
        triplets << QString::fromStdString(operation.triplet());
    Reflections reflections{.cell = checkedCell(cell, path),
                            .symmetry = triplets.isEmpty()
                                            ? spaceGroup(QString::fromStdString(mtz.spacegroup_name), cell, path)
                                            : spaceGroupOfTriplets(triplets, path),
                            .friedel = true};

    // Column types, best first: mean intensity, I(+) and I(−), amplitude, F(+) and F(−).
    for (const char type : {'J', 'K', 'F', 'G'}) {
        std::vector<const gemmi::Mtz::Column*> columns = mtz.columns_with_type(type);
        if (columns.empty())
            continue;
        columns.resize(std::min<size_t>(columns.size(), type == 'K' || type == 'G' ? 2 : 1));
        for (int row = 0; row < mtz.nreflections; ++row) {
            std::vector<double> values(columns.size());
            std::ranges::transform(columns, values.begin(), [&](const auto* column) { return (*column)[row]; });
            const Vector3 hkl(mtz.columns[0][row], mtz.columns[1][row], mtz.columns[2][row]);
            reflections.list.push_back(
                {checkedIndices(hkl, [&] { return path; }), meanIntensity(values, type == 'F' || type == 'G')});
        }
        return reflections;
    }
    throw InputError(path, "has no column of intensities or amplitudes; give a file with IMEAN or FP");
}

Reflections readReflectionCif(const QString& text, const QString& path)
{
    struct Source {
        std::vector<std::string> tags;
        bool amplitudes;
    };
    const std::vector<Source> bestFirst{
        {{"intensity_meas"}, false}, {{"F_squared_meas"}, false}, {{"pdbx_I_plus", "pdbx_I_minus"}, false},
        {{"F_meas_au"}, true},       {{"F_meas"}, true},          {{"pdbx_F_plus", "pdbx_F_minus"}, true},
        {{"F_calc"}, true},          {{"F_calc_au"}, true}};
    cif::Document document = parseCif(text, path);
    for (cif::Block& block : document.blocks) {
        const std::string prefix = block.has_tag("_refln.index_h") ? "_refln." : "_refln_";
        const auto where = [&] { return placeOfTag(block, {prefix + "index_h"}, path); };
        for (const Source& source : bestFirst) {
            std::vector<std::string> tags{"index_h", "index_k", "index_l"};
            tags.insert(tags.end(), source.tags.begin(), source.tags.end());
            Reflections reflections{.friedel = true};
            for (const cif::Table::Row row : block.find(prefix, tags)) {
                std::vector<double> values;
                for (const std::string& value : row) {
                    values.push_back(cif::as_number(value));
                    if (std::isnan(values.back()) && !cif::is_null(value))
                        throw InputError(where(), "this table holds " + quoted(QString::fromStdString(value)) +
                                                      " where a number belongs; write a number, or ? if there is none");
                }
                reflections.list.push_back({checkedIndices(Vector3(values.data()), where),
                                            meanIntensity({values.begin() + 3, values.end()}, source.amplitudes)});
            }
            if (std::ranges::none_of(reflections.list, [](const Reflection& each) { return each.intensity > 0.0; }))
                continue;
            reflections.cell = cifCell(block, path);
            reflections.symmetry = cifSymmetry(block, reflections.cell.value_or(Cell{}), path);
            return reflections;
        }
    }
    throw InputError(path, "holds no merged intensities or amplitudes; give a file with _refln.intensity_meas or "
                           "_refln.F_meas_au, or give atoms as crystal.structure");
}

} // namespace

Miller checkedIndices(const Vector3& numbers, const std::function<QString()>& where)
{
    if (!(numbers.array().abs() <= 10'000.0).all() || numbers != numbers.array().round().matrix())
        throw InputError(where(), QStringLiteral("found the indices %1 %2 %3; give whole numbers from -10000 to 10000")
                                      .arg(numbers[0])
                                      .arg(numbers[1])
                                      .arg(numbers[2]));
    return numbers.cast<int>();
}

Reflections readReflections(const QString& path)
{
    const QByteArray bytes = readBytes(path);
    switch (formatOf(bytes)) {
    case Format::Mtz:
        return readMtz(bytes, path);
    case Format::Cif:
    case Format::ReflectionCif:
        return readReflectionCif(toText(bytes), path);
    case Format::CrystfelList:
        return readCrystfelList(toText(bytes), path);
    case Format::Pdb:
    case Format::CrystfelCell:
        throw InputError(path, "holds a structure, not reflections; give it as crystal.structure");
    default:
        return readPlainList(toText(bytes), path);
    }
}

} // namespace fringelight
