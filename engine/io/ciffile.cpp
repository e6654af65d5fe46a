// Atoms in a CIF of either dialect. gemmi reads those of mmCIF.
#include "engine/io/cifsites.h"

#include <QRegularExpression>

#include <gemmi/mmcif.hpp>

namespace fringelight {
namespace {

namespace cif = gemmi::cif;

/// gemmi looks for them only in a table of their own.
void addInlineDisplacements(cif::Block& block, gemmi::Structure& source)
{
    std::map<int, gemmi::SMat33<float>> tensors;
    for (const cif::Table::Row row :
         block.find("_atom_site.", {"aniso_U[1][1]", "aniso_U[2][2]", "aniso_U[3][3]", "aniso_U[1][2]", "aniso_U[1][3]",
                                    "aniso_U[2][3]", "id"})) {
        const auto at = [&](int i) { return cif::is_null(row[i]) ? 0.0F : float(cif::as_number(row[i])); };
        tensors[QString::fromStdString(row.str(6)).toInt()] = {at(0), at(1), at(2), at(3), at(4), at(5)};
    }
    if (!tensors.empty() && !source.models.empty())
        for (const gemmi::CRA entry : source.models.front().all())
            entry.atom->aniso = tensors[entry.atom->serial];
}

/// Modelling programs leave out columns that gemmi asks for, and it would take a missing B as 50.
void completeColumns(cif::Block& block)
{
    cif::Loop* loop = block.find_loop("_atom_site.Cartn_x").get_loop();
    if (loop == nullptr)
        return;
    for (const auto& [name, usual] : {std::pair{"occupancy", "1"},
                                      {"B_iso_or_equiv", "0"},
                                      {"label_alt_id", "."},
                                      {"auth_seq_id", "1"},
                                      {"label_asym_id", "A"},
                                      {"id", "0"}}) {
        const std::string tag = "_atom_site." + std::string(name);
        if (!loop->has_tag(tag)) {
            std::vector<std::string> values;
            for (size_t i = 0; std::string & value : loop->values) {
                values.push_back(std::move(value));
                if (++i % loop->width() == 0)
                    values.emplace_back(usual);
            }
            loop->values = std::move(values);
            loop->tags.push_back(tag);
        }
        for (std::string& value : block.find_loop(tag))
            value = cif::is_null(value) && name != std::string("label_asym_id") ? usual : value;
    }
}

Structure readMmcif(cif::Block& block, InputFile& file, const Locator& locate, const Reading& reading)
{
    const Assemblies assemblies = cifAssemblies(block, file.path());
    Structure structure{.cell = reading.alone ? std::nullopt : cifCell(block, file), .assemblies = namesOf(assemblies)};
    if (structure.cell)
        structure.symmetry = cifSymmetry(block, structure.cell, file);
    completeColumns(block);
    gemmi::Structure source;
    try {
        source = gemmi::make_structure_from_block(block);
    } catch (const std::exception& error) {
        file.refuse(0, QStringLiteral("cannot be read as mmCIF (%1); download it again").arg(error.what()));
    }
    addInlineDisplacements(block, source);
    if (source.models.size() > 1)
        file.remark(0, withNumbers("only the first of its %1 models is used", source.models.size()));
    AtomChecker checker(file, locate);
    structure.atoms = atomsOf(source, file, checker, reading, assemblies);
    if (structure.atoms.empty())
        file.refuse(lineOfTag(block, {"_atom_site.Cartn_x"}),
                    "the table of atoms lacks a column; it needs type_symbol, label_atom_id, label_comp_id, Cartn_x, "
                    "Cartn_y and Cartn_z");
    return structure;
}

} // namespace

Structure readCif(InputFile& file, const Reading& reading)
{
    const Locator locate = [&text = file.text()](const QString& atom) -> qsizetype {
        using Pattern = QRegularExpression;
        const qsizetype at = text.indexOf(
            Pattern(R"(^[ \t]*((ATOM|HETATM)\s+)?)" + Pattern::escape(atom) + "\\s", Pattern::MultilineOption),
            std::max<qsizetype>(text.indexOf(Pattern("_atom_site[._](fract|cartn)_x", Pattern::CaseInsensitiveOption)),
                                0));
        return at < 0 ? 0 : text.left(at).count('\n') + 1;
    };
    const CifTags coordinates{"_atom_site.Cartn_x", "_atom_site_fract_x", "_atom_site.fract_x"};
    const auto hasAtoms = [&](const cif::Block& block) { return lineOfTag(block, coordinates) > 0; };
    cif::Document document = parseCif(file);
    if (const auto first = std::ranges::find_if(document.blocks, hasAtoms); first != document.blocks.end()) {
        if (const auto count = std::ranges::count_if(document.blocks, hasAtoms); count > 1)
            file.warn(0, withNumbers("it holds %1 structures, and the first is used", count));
        if (first->has_tag(coordinates[0]))
            return readMmcif(*first, file, locate, reading);
        return readSmallMolecule(*first, first->has_tag(coordinates[1]) ? "_atom_site_" : "_atom_site.", file, locate,
                                 reading);
    }
    if (const qsizetype line = file.lineWith("_atom_site_Cartn_x"))
        file.refuse(line, "its sites have Cartesian coordinates alone; save it with fractional ones, or as XYZ");
    for (cif::Block& block : document.blocks)
        if (const std::optional<Cell> cell = cifCell(block, file))
            return {.cell = cell};
    file.refuse(0, "holds no atoms and no cell; give a CIF with _cell and _atom_site entries");
}

} // namespace fringelight
