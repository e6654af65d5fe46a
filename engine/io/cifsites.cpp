#include "engine/io/cifsites.h"

#include "engine/base/maps.h"
#include "engine/structure/neighbors.h"

#include <QRegularExpression>

#include <gemmi/numb.hpp>

#include <tuple>

namespace fringelight {
namespace {

namespace cif = gemmi::cif;

/// What a row says of its atom, besides what an Atom holds.
struct Site {
    QString label;
    int lighterElement = 0;    ///< that its label may mean instead
    double order = NAN;        ///< how many symmetry operations leave it in place
    double multiplicity = NAN; ///< how many images it has in the cell or, from SHELXL-97, its order
    bool isDisordered = false; ///< about a special position, as SHELX marks with a negative part
};

/// The elements of _chemical_formula_sum, and how many of each a formula unit has.
std::map<int, double> statedFormula(cif::Block& block)
{
    static const QRegularExpression term(R"(([A-Z][A-Za-z]?)([\d.]*))");
    std::map<int, double> counts;
    const QString text = cifValues(block, {"_chemical_formula_sum", "_chemical_formula.sum"}).value(0);
    for (const QRegularExpressionMatch& match : term.globalMatch(text))
        counts[elementOfType(match.captured(1))] += toNumber(match.captured(2)).value_or(1.0);
    return counts.contains(0) || text.contains('(') ? std::map<int, double>() : counts;
}

class SiteReader {
public:
    SiteReader(cif::Block& block, const std::string& prefix, InputFile& file, const Locator& locate)
        : m_block(block), m_prefix(prefix), m_file(file), m_locate(locate), m_checker(file, locate)
    {
    }

    Structure read(const Reading& reading)
    {
        m_structure.cell = cifCell(m_block, m_file);
        if (!m_structure.cell)
            m_file.refuse(0, "has fractional coordinates but no cell; add _cell_length_a and its fellows");
        m_structure.symmetry = cifSymmetry(m_block, m_structure.cell, m_file);
        readRows();
        m_checker.finish(m_structure.atoms);
        QStringList labels;
        std::vector<int> lighter;
        for (const Site& site : m_sites) {
            labels << site.label;
            lighter.push_back(site.lighterElement);
        }
        m_checker.settleElements(m_structure, labels, lighter, statedFormula(m_block));
        if (reading.alone) {
            if (m_structure.symmetry.operations.size() > 1)
                m_file.remark(0, "as a molecule it is the atoms that it lists, without their symmetry copies");
            return {.atoms = m_structure.atoms};
        }

        m_checker.checkOverlaps(m_structure, labels);
        shareSpecialPositions();
        checkFormula();
        return m_structure;
    }

private:
    /// Each site's anisotropic B on the sample's axes, by its label in lower case. They may have a table of their own.
    std::map<QString, Matrix3> anisotropicB() const
    {
        const Matrix3 toAngstrom = cellAxes(cellOf(m_structure)).transpose();
        const Matrix3 scaled = toAngstrom * toAngstrom.inverse().rowwise().norm().asDiagonal();
        std::map<QString, Matrix3> tensors;
        for (const std::string& prefix : CifTags{"_atom_site_aniso_", "_atom_site_aniso.", "_atom_site.aniso_"}) {
            for (const auto& [name, toB, axes] : {std::tuple{prefix + "U_", uToB, scaled},
                                                  {prefix + "B_", 1.0, scaled},
                                                  {prefix + "beta_", 4.0, toAngstrom}}) {
                const std::string label = m_block.has_tag(prefix + "label") ? prefix + "label" : m_prefix + "label";
                for (const cif::Table::Row row : m_block.find(
                         {label, name + "11", name + "22", name + "33", name + "12", name + "13", name + "23"})) {
                    const auto at = [&](int i) { return cif::is_null(row[i]) ? 0.0 : cif::as_number(row[i]); };
                    if (const Matrix3 given = symmetric(at(1), at(2), at(3), at(4), at(5), at(6)); !given.isZero(0.0))
                        tensors.emplace(QString::fromStdString(row.str(0)).toLower(),
                                        toB * axes * given * axes.transpose());
                }
            }
        }
        return tensors;
    }

    /// The elements on a site, by its type or else its label. "Fe/Co" gives no shares, so they are equal.
    std::vector<Species> speciesOf(const QString& type, Site& site) const
    {
        const QString name = type.isEmpty() ? site.label : type;
        std::vector<Species> species = mixtureOfType(name);
        if (!species.empty())
            return species;
        const QStringList parts = name.split(QRegularExpression("[/,]"));
        for (const QString& part : parts)
            species.push_back({elementOfType(part.trimmed()), 1.0 / double(parts.size())});
        if (parts.size() > 1 && std::ranges::count(species, 0, &Species::element) == 0) {
            m_file.warn(m_locate(site.label),
                        "the elements of " + name + " are taken to have equal shares of their site; give each a row");
            return species;
        }
        const std::vector<int> elements = type.isEmpty() ? elementsOfLabel(name) : std::vector{elementOfType(name)};
        site.lighterElement = elements.size() > 1 ? elements.back() : 0;
        if (type.isEmpty() && name.contains(QRegularExpression(R"(^[Ww]\d*$)"))) // tungsten, or water
            site.lighterElement = elementOfType("O");
        return {{elements.front()}};
    }

    void readRows()
    {
        enum Column {
            X,
            Y,
            Z,
            Label,
            Type,
            Occupancy,
            IsotropicU,
            IsotropicB,
            Flag,
            Order,
            Multiplicity,
            NewMultiplicity,
            Group
        };
        std::map<QString, Matrix3> tensors = anisotropicB();
        std::map<QString, Matrix3> unclaimed = tensors;
        const Matrix3 toAngstrom = cellAxes(cellOf(m_structure)).transpose();
        for (const cif::Table::Row row :
             m_block.find(m_prefix, {"fract_x", "fract_y", "fract_z", "?label", "?type_symbol", "?occupancy",
                                     "?U_iso_or_equiv", "?B_iso_or_equiv", "?calc_flag", "?site_symmetry_order",
                                     "?symmetry_multiplicity", "?site_symmetry_multiplicity", "?disorder_group"})) {
            const auto text = [&](Column column) {
                return row.has2(column) ? QString::fromStdString(row.str(column)) : "";
            };
            const auto number = [&](Column column, double absent) {
                const QStringList fraction = text(column).split('/'); // as in 1/3
                const auto part = [&](int i) { return cif::as_number(fraction[i].toStdString()); };
                return row.has2(column) ? part(0) / (fraction.size() == 2 ? part(1) : 1.0) : absent;
            };
            Site site{.label = row.has2(Label) ? text(Label) : text(Type),
                      .order = number(Order, NAN),
                      .multiplicity = number(NewMultiplicity, number(Multiplicity, NAN)),
                      .isDisordered = text(Group).startsWith('-')};
            unclaimed.erase(site.label.toLower());
            if (text(Flag).toLower() == "dum")
                continue;
            const double b = row.has2(IsotropicU) ? uToB * number(IsotropicU, 0.0) : number(IsotropicB, 0.0);
            for (const auto& [element, share] : speciesOf(text(Type), site)) {
                const Atom atom{.element = element,
                                .positionAngstrom =
                                    toAngstrom * Vector3(number(X, NAN), number(Y, NAN), number(Z, NAN)),
                                .occupancy = share * number(Occupancy, 1.0),
                                .b = valueOr(tensors, site.label.toLower(), b * Matrix3::Identity())};
                if (m_checker.accepts(atom, site.label)) {
                    m_structure.atoms.push_back(atom);
                    m_sites.push_back(site);
                }
            }
        }
        if (!unclaimed.empty())
            m_file.warn(0, "the anisotropic displacements of " + quoted(unclaimed.begin()->first) +
                               " are not used, since no site has that label");
    }

    /// Whether the column of multiplicities holds what it should, going by the sites that leave no doubt.
    bool multiplicitiesAreTrue() const
    {
        const auto operations = double(m_structure.symmetry.operations.size());
        for (size_t i = 0; i < m_sites.size(); ++i) {
            const double order = imagesWithin(m_structure, m_structure.atoms[i], sameSiteAngstrom);
            if (order == imagesWithin(m_structure, m_structure.atoms[i], exactAngstrom) &&
                order * order != operations &&
                (m_sites[i].multiplicity == order || m_sites[i].multiplicity * order == operations))
                return m_sites[i].multiplicity != order;
        }
        return !m_file.text().contains("SHELXL-97");
    }

    /// Images near each other are one atom, unless the file says that the site is split among them.
    void shareSpecialPositions()
    {
        constexpr double rounding = 1.05;
        const bool areTrue = multiplicitiesAreTrue();
        const auto operations = double(m_structure.symmetry.operations.size());
        for (size_t i = 0; Atom & atom : m_structure.atoms) {
            const Site& site = m_sites[i++];
            const double near = imagesWithin(m_structure, atom, sameSiteAngstrom);
            const double exact = near > 1.0 ? imagesWithin(m_structure, atom, exactAngstrom) : 1.0;
            const double byMultiplicity = areTrue ? operations / site.multiplicity : site.multiplicity;
            const double stated = std::isnan(site.order) ? byMultiplicity : site.order;
            const bool isSplit = stated == exact || (std::isnan(stated) && site.isDisordered);
            if (std::isnan(stated) && !isSplit && near > exact && atom.occupancy * near / exact < rounding)
                m_file.warn(m_locate(site.label), "the images of " + site.label +
                                                      " lie within 0.4 Å of each other, and count as one atom; if "
                                                      "the site is split, give _atom_site_site_symmetry_order");
            atom.occupancy /= isSplit ? exact : near;
        }
    }

    /// Hydrogen and solvent are often in the formula but not among the sites, so only heavier atoms are compared.
    void checkFormula()
    {
        constexpr int lightest = 11;
        constexpr double tolerance = 0.1;
        const CifTags tags{"_cell_formula_units_Z", "_cell.formula_units_Z"};
        const double units = toNumber(cifValues(m_block, tags).value(0)).value_or(0.0);
        const std::map<int, double> found = atomsPerCell(m_structure);
        const std::map<int, double> formula = statedFormula(m_block);
        for (const auto& [element, count] : found)
            if (atomicNumber(element) >= lightest && !formula.empty() && !formula.contains(element) && count > 0.5)
                m_file.warn(lineOfTag(m_block, {"_chemical_formula_sum"}),
                            "its sites are read as holding " + elementSymbol(element) +
                                ", which its formula lacks; check their labels and types");
        for (const auto& [element, count] : formula) {
            const auto differs = [atoms = valueOr(found, element)](double stated) {
                return std::abs(atoms - stated) > tolerance * (stated + 1.0);
            };
            if (atomicNumber(element) >= lightest && units > 0.0 && differs(units * count) &&
                differs(count)) { // some give the whole cell's
                m_file.warn(lineOfTag(m_block, tags), withNumbers("its formula and Z put %1 ", units * count) +
                                                          elementSymbol(element) + " in the cell, but its sites " +
                                                          roundedText(valueOr(found, element), 3) +
                                                          "; check the space group, its origin and the occupancies");
                return;
            }
        }
    }

    static constexpr double exactAngstrom = 0.05; // 0.333 for a third is off by that in a cell of 75 Å

    cif::Block& m_block;
    std::string m_prefix;
    InputFile& m_file;
    const Locator& m_locate;
    AtomChecker m_checker;
    Structure m_structure;
    std::vector<Site> m_sites; ///< one for each atom
};

} // namespace

Structure readSmallMolecule(cif::Block& block, const std::string& prefix, InputFile& file, const Locator& locate,
                            const Reading& reading)
{
    return SiteReader(block, prefix, file, locate).read(reading);
}

} // namespace fringelight
