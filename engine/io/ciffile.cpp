// Atoms in mmCIF and in small-molecule CIF, through gemmi.
#include "engine/base/error.h"
#include "engine/io/assemblies.h"
#include "engine/io/atomrecords.h"
#include "engine/io/cif.h"
#include "engine/io/readers.h"

#include <QRegularExpression>

#include <gemmi/mmcif.hpp>

#include <tuple>

namespace fringelight {
namespace {

namespace cif = gemmi::cif;

/// Each site's anisotropic B on the sample's axes, by its label.
std::map<std::string, Matrix3> anisotropicB(cif::Block& block, const std::string& prefix, const Cell& cell)
{
    const Matrix3 toAngstrom = cellAxes(cell).transpose();
    const Matrix3 scaled = toAngstrom * toAngstrom.inverse().rowwise().norm().asDiagonal();
    std::map<std::string, Matrix3> tensors;
    for (const auto& [name, toB, axes] :
         {std::tuple{std::string("U_"), uToB, scaled}, {"B_", 1.0, scaled}, {"beta_", 4.0, toAngstrom}}) {
        for (const cif::Table::Row row : block.find(
                 prefix, {"label", name + "11", name + "22", name + "33", name + "12", name + "13", name + "23"})) {
            const auto at = [&](int i) { return cif::is_null(row[i]) ? 0.0 : cif::as_number(row[i]); };
            if (const Matrix3 given = symmetric(at(1), at(2), at(3), at(4), at(5), at(6)); !given.isZero(0.0))
                tensors[row.str(0)] = toB * axes * given * axes.transpose();
        }
    }
    return tensors;
}

Structure readSmallMolecule(cif::Block& block, const std::string& prefix, const QString& path, const Locator& locate,
                            const Reading& reading)
{
    Structure structure{.cell = cifCell(block, path)};
    if (!structure.cell)
        throw InputError(path, "has fractional coordinates but no cell; add _cell_length_a and its fellows");
    const Cell cell = *structure.cell;
    structure.symmetry = cifSymmetry(block, cell, path);
    auto tensors = anisotropicB(block, "_atom_site_aniso_", cell);
    tensors.merge(anisotropicB(block, "_atom_site_aniso.", cell));

    enum Column { X, Y, Z, Label, Type, Occupancy, IsotropicU, IsotropicB, Flag };
    for (const cif::Table::Row row :
         block.find(prefix, {"fract_x", "fract_y", "fract_z", "?label", "?type_symbol", "?occupancy", "?U_iso_or_equiv",
                             "?B_iso_or_equiv", "?calc_flag"})) {
        if (row.has2(Flag) && row.str(Flag) == "dum")
            continue;
        const auto number = [&](Column column, double absent) {
            return row.has2(column) ? cif::as_number(row[column]) : absent;
        };
        const std::string type = row.has2(Type) ? row.str(Type) : "";
        const std::string label = row.has2(Label) ? row.str(Label) : type;
        const double b = row.has2(IsotropicU) ? uToB * number(IsotropicU, 0.0) : number(IsotropicB, 0.0);
        structure.atoms.push_back(
            {.element = elementOf(QString::fromStdString(type.empty() ? label : type), type.empty()),
             .positionAngstrom = cellAxes(cell).transpose() * Vector3(number(X, NAN), number(Y, NAN), number(Z, NAN)),
             .occupancy = number(Occupancy, 1.0),
             .b = tensors.contains(label) ? tensors[label] : Matrix3(b * Matrix3::Identity())});
        checkAtom(structure.atoms.back(), QString::fromStdString(label), locate);
    }
    if (reading.alone)
        return {.atoms = structure.atoms};
    reduceSpecialOccupancies(structure);
    return structure;
}

Structure readMmcif(cif::Block& block, const QString& path, const Locator& locate, const Reading& reading)
{
    const Assemblies assemblies = cifAssemblies(block, path);
    Structure structure{.cell = reading.alone ? std::nullopt : cifCell(block, path), .assemblies = namesOf(assemblies)};
    if (structure.cell)
        structure.symmetry = cifSymmetry(block, *structure.cell, path);
    gemmi::Structure source;
    try {
        source = gemmi::make_structure_from_block(block);
    } catch (const std::exception& error) {
        throw InputError(path, QStringLiteral("cannot be read as mmCIF (%1); download it again").arg(error.what()));
    }
    structure.atoms = atomsOf(source, path, locate, reading, assemblies);
    if (structure.atoms.empty())
        throw InputError(placeOfTag(block, {"_atom_site.Cartn_x"}, path),
                         "the table of atoms lacks a column; it needs id, type_symbol, label_alt_id, label_asym_id, "
                         "auth_seq_id, Cartn_x, Cartn_y, Cartn_z, occupancy and B_iso_or_equiv");
    return structure;
}

} // namespace

Structure readCif(InputFile& file, const Reading& reading)
{
    const QString& text = file.text();
    const QString& path = file.path();
    const Locator locate = [&](const QString& atom) {
        using Pattern = QRegularExpression;
        const qsizetype at = text.indexOf(
            Pattern(R"(^[ \t]*((ATOM|HETATM)\s+)?)" + Pattern::escape(atom) + "\\s", Pattern::MultilineOption),
            std::max<qsizetype>(text.indexOf(Pattern("_atom_site[._](fract|cartn)_x", Pattern::CaseInsensitiveOption)),
                                0));
        return at < 0 ? path : place(path, text.left(at).count('\n') + 1);
    };
    cif::Document document = parseCif(text, path);
    for (cif::Block& block : document.blocks) {
        if (block.has_tag("_atom_site.Cartn_x"))
            return readMmcif(block, path, locate, reading);
        for (const std::string prefix : {"_atom_site_", "_atom_site."})
            if (block.has_tag(prefix + "fract_x"))
                return readSmallMolecule(block, prefix, path, locate, reading);
    }
    for (cif::Block& block : document.blocks)
        if (const std::optional<Cell> cell = cifCell(block, path))
            return {.cell = cell};
    throw InputError(path, "holds no atoms and no cell; give a CIF with _cell and _atom_site entries");
}

} // namespace fringelight
