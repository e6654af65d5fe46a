// Structures and geometries as databases, old papers and simulations write them.
#include "engine/io/formats.h"
#include "engine/pipeline/editing.h"
#include "engine/structure/symmetry.h"
#include "tests/support/fixtures.h"

#include <gemmi/symmetry.hpp>

namespace fringelight {
namespace {

constexpr Cell cubic{5.64, 5.64, 5.64, 90, 90, 90};
constexpr Cell hexagonal{4, 4, 9, 90, 90, 120};
constexpr Cell monoclinic{5.4, 8.6, 5.2, 90, 109, 90};
constexpr Cell orthorhombic{5, 6, 7, 90, 90, 90};

/// `columns` follow the label and the fractional coordinates.
QByteArray cifOf(const Cell& cell, const QByteArray& symmetry, const QByteArray& sites,
                 const QByteArrayList& columns = {})
{
    QByteArray text = "data_made_up\n";
    for (size_t i = 0;
         const char* name : {"length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"})
        text += "_cell_" + QByteArray(name) + ' ' + QByteArray::number(cell[i++]) + '\n';
    text += (symmetry.contains('\n') ? symmetry : "_symmetry_space_group_name_H-M '" + symmetry + "'\n") + "loop_\n";
    for (const QByteArray& name : QByteArrayList{"label", "fract_x", "fract_y", "fract_z"} + columns)
        text += "_atom_site_" + name + '\n';
    return text + sites;
}

QByteArray rockSaltCif()
{
    return cifOf(cubic, "F m -3 m", "Na1 0 0 0\nCl1 0.5 0.5 0.5\n");
}

/// An atom's record, up to its coordinates and then `rest`.
QByteArray pdbAtom(const char* name, const char* residue, const char* rest = "  1.00  0.00")
{
    return "ATOM      1 " + QByteArray(name).leftJustified(5) + QByteArray(residue).leftJustified(4) +
           "A   1       0.000   1.000   2.000" + rest + '\n';
}

Structure structureFrom(const QByteArray& content)
{
    return readStructure(writeFile("atoms.txt", content));
}

class TestAtoms : public QObject {
    Q_OBJECT

private slots:
    void groupsAsTheyAreSpelt()
    {
        const Cell rhombohedral{4.07, 4.07, 4.07, 89.46, 89.46, 89.46};
        for (const auto& [meant, cell, spellings] : std::vector<std::tuple<QString, Cell, QStringList>>{
                 {"P 1 21/c 1",
                  monoclinic,
                  {"P2(1)/c", "P2_1/c", "P2₁/c", "$P2_{1}/c$", "P 21/c (No. 14)", "p21/c", "P 1 21/c 1 S", "14"}},
                 {"P 1 1 21/n", {5, 6, 7, 90, 90, 105}, {"P21/n"}},
                 {"F m -3 m",
                  cubic,
                  {"Fm3m", "F 4/m -3 2/m", "F m 3 m", "Fm\\bar{3}m", "Fm3̄m", "Fm−3m", "Fm-3m (225)", "FM3-M",
                   "No. 225"}},
                 {"P a -3", cubic, {"Pa3", "P 21/a -3"}},
                 {"F -4 3 m", cubic, {"F43m", "F4bar3m"}},
                 {"F d -3 m:2",
                  cubic,
                  {"F d -3 m Z", "Fd-3mZ", "Fd3m O2", "F 41/d -3 2/m (origin choice 2)", "227:2", "F d -3 m 2"}},
                 {"F d -3 m:1", cubic, {"F d -3 m S", "Fd-3m:1"}},
                 {"P 63/m m c", hexagonal, {"P 63/m 2/m 2/c", "P6(3)/mmc", "P6_3/mmc"}},
                 {"P n m a", orthorhombic, {"P 21/n 21/m 21/a"}},
                 {"C m c a", orthorhombic, {"Cmce", "C 2/m 2/c 21/a"}},
                 {"R -3 c:H", hexagonal, {"R -3 c H", "R-3cH", "R -3 2/c", "H -3 c", "167"}},
                 {"R 3 2:R", rhombohedral, {"155", "R 3 2 R", "R32"}},
                 {"R 3 m:H", hexagonal, {"R3m", "R3mHR"}},
                 {"P -1", monoclinic, {"P1-", "P1bar", "P-1"}}})
            for (const QString& spelling : spellings)
                QVERIFY2(spaceGroup(spelling, cell, spelling).name == meant, qPrintable(spelling));
    }

    void everySettingIsFoundByItsOwnName()
    {
        for (const gemmi::SpaceGroup& group :
             std::span(gemmi::spacegroup_tables::main).first(530)) { // those of the Tables
            const QString name = QString::fromStdString(group.xhm());
            const QString bracketed = QString(name).replace(QRegularExpression(R"( ([2346])([1-5]))"), " \\1(\\2)");
            for (const QString& spelling : {name, bracketed, QString(name).remove(' ').toUpper()})
                QCOMPARE(spaceGroup(spelling, cubic, spelling).name, name);
        }
    }

    void structures_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("said");
        const auto row = [](const char* name, const QByteArray& content, const char* expected, const char* said = "") {
            QTest::newRow(name) << content << QString(expected) << QString(said);
        };
        const auto salt = [](const char* good, const char* bad) { return rockSaltCif().replace(good, bad); };
        const QByteArray operators = "loop_\n_symmetry_equiv_pos_as_xyz\n";
        const QByteArray split = "Cl1 0.1 0.02 0.4 0.5";
        row("decimal operators",
            cifOf(hexagonal, operators + "x,y,z\n'x+.3333,y+0.6667,z'\n0.667+x,0.333+y,z\n", "O1 0 0 0\n"), "O3");
        row("operators without quotes", cifOf(monoclinic, operators + "x, y, z\n-x, 1/2 + y, -z\n", "O1 0.1 0.2 0.3\n"),
            "O2");
        row("a group that the cell lacks", cifOf(monoclinic, "P 4", "O1 0.1 0.2 0.3\n"), "O4",
            "warning: atoms.txt:8: the symmetry of P 4");
        row("a name against the operators", rockSaltCif() + operators + "x,y,z\n", "Cl Na",
            "warning: atoms.txt:16: the space group is named");
        row("a number for many settings", cifOf(orthorhombic, "62", "O1 0.1 0.1 0.3\n"), "O8",
            "warning: atoms.txt:8: space group 62 is taken as P n m a");
        row("atoms on each other", rockSaltCif() + "Na2 0.5 0.5 0\n", "Cl4 Na8",
            "warning: atoms.txt:16: atoms Na1 and Na2");
        row("two rows for a shared site", cifOf(cubic, "I m -3 m", "W1 0 0 0 0.7\nMo1 0 0 0 0.3\n", {"occupancy"}),
            "Mo0.6 W1.4");
        row("one row for it", cifOf(cubic, "I m -3 m", "M1 0 0 0 '0.7W + 0.3Mo'\n", {"type_symbol"}), "Mo0.6 W1.4");
        row("shares after the symbols", cifOf(cubic, "I m -3 m", "M1 0 0 0 W0.7Mo0.3\n", {"type_symbol"}),
            "Mo0.6 W1.4");
        row("no shares", cifOf(cubic, "I m -3 m", "Fe/Co1 0 0 0\n"), "Co Fe",
            "warning: atoms.txt:14: the elements of Fe/Co1");
        row("a split site by its order", cifOf(cubic, "P 1 m 1", split + " 1\n", {"occupancy", "site_symmetry_order"}),
            "Cl");
        row("by its multiplicity", cifOf(cubic, "P 1 m 1", split + " 2\n", {"occupancy", "symmetry_multiplicity"}),
            "Cl");
        row("by SHELXL-97's",
            cifOf(cubic, "P 1 m 1", split + " 1\nO1 0.5 0 0 1 2\n", {"occupancy", "symmetry_multiplicity"}), "Cl O");
        row("by its part", cifOf(cubic, "P 1 m 1", split + " -1\n", {"occupancy", "disorder_group"}), "Cl");
        row("by nothing", cifOf(cubic, "P 1 m 1", split + '\n', {"occupancy"}), "Cl0.5",
            "warning: atoms.txt:15: the images of Cl1");
        row("a hydroxyl", cifOf(cubic, "P 1", "O1 0 0 0\nHO1 0.17 0 0\n"), "H O", "HO1 is taken as H");
        row("holmium in capitals", cifOf(cubic, "P 1", "O1 0 0 0\nHO1 0.4 0 0\n"), "Ho O");
        row("an α carbon", cifOf(cubic, "P 1", "N1 0 0 0\nCA1 0.26 0 0\nCL1 0.57 0 0\n"), "C Cl N",
            "CA1 is taken as C");
        row("water as a type", cifOf(cubic, "P 1", "W1 0 0 0 H2O\n", {"type_symbol"}), "O");
        row("fractions", cifOf(hexagonal, "P 63/m m c", "Mg1 1/3 2/3 1/4\n"), "Mg2");
        row("a formula against the sites",
            salt("loop_", "_chemical_formula_sum 'Cl Na'\n_cell_formula_units_Z 8\nloop_"), "Cl4 Na4",
            "warning: atoms.txt:10: its formula and Z");
        row("a tag twice",
            salt("loop_", "_cell_length_a 5.64\n_chemical_name_common a\n_chemical_name_common b\nloop_"), "Cl4 Na4",
            "atoms.txt:9");
        row("no quotes", salt("'F m -3 m'", "F m -3 m"), "Cl4 Na4", "atoms.txt:8");
        row("curly quotes", salt("'F m -3 m'", "‘F m -3 m’"), "Cl4 Na4", "atoms.txt:8");
        row("no value",
            salt("loop_", "_journal_year\n_publ_section_title 'It's "
                          "open\nloop_\n_publ_author_name\n_publ_author_address\nÅ. Person\nHere\nloop_"),
            "Cl4 Na4", "not valid CIF");
        row("no block", salt("data_made_up\n", ""), "Cl4 Na4", "not valid CIF");
        row("two structures", rockSaltCif() + cifOf(cubic, "P 1", "O1 0 0 0\n"), "Cl4 Na4",
            "warning: atoms.txt: it holds 2 structures");

        row("blank occupancies", pdbAtom(" C", "ALA", "                       C"), "C");
        row("zero occupancies", pdbAtom(" C", "ALA", "  0.00  0.00           C"), "C",
            "warning: atoms.txt: every occupancy is 0");
        row("charges for occupancies", pdbAtom(" C", "ALA", " -0.50  1.70           C"), "C-0.5",
            "warning: atoms.txt:1: the occupancy");
        row("numbered lines",
            pdbAtom(" CA", "ALA", "  1.00  0.00      1ABC 190") + pdbAtom("CA", " CA", "  1.00  0.00      1ABC1190"),
            "C Ca", "from the atom's name");
        row("names from column 13",
            pdbAtom("N", "GLY") + pdbAtom("CA", "GLY") + pdbAtom("HG1", "SER") + pdbAtom("NE2", "HSD") +
                pdbAtom("SE", "MSE"),
            "C H N2 Se", "name");
        row("a ligand",
            pdbAtom(" CA", "HEM") + pdbAtom("FE", "HEM") + pdbAtom(" NA", "HEM") + pdbAtom("HO2'", "NAG") +
                pdbAtom("CL1", "LIG") + pdbAtom("1HB", "ALA"),
            "C H2 Cl Fe N", "name");
        row("ions",
            pdbAtom(" SOD", "SOD") + pdbAtom(" CLA", "CLA") + pdbAtom(" ZN", " ZN") + pdbAtom(" Na+", "Na+") +
                pdbAtom(" K", "K") + pdbAtom(" CAL", "CAL"),
            "Ca Cl K Na2 Zn", "name");
        row("four-site water",
            pdbAtom(" OW", "SOL") + pdbAtom(" HW1", "SOL") + pdbAtom(" HW2", "SOL") + pdbAtom(" MW", "SOL") +
                pdbAtom(" EPW", "WAT", "  1.00  0.00          EP"),
            "H2 O", "leaves out 2");
        row("an unknown atom", pdbAtom(" C", "ALA") + pdbAtom(" UNK", "UNX", "  1.00  0.00           X"), "C",
            "warning: atoms.txt:2: atom 1 is of an unknown element");
        row("a box without a group", "CRYST1   30.000   30.000   30.000  90.00  90.00  90.00\n" + pdbAtom(" O", "HOH"),
            "O", "warning: atoms.txt:1: no space group");

        row("a nanocrystal", pdbAtom("Cd", "UNK") + pdbAtom("S", "UNK") + pdbAtom(" Pb", "MOL") + pdbAtom("CS", "MOL"),
            "Cd Cs Pb S", "name");
        row("charges and radii", pdbAtom(" C", "ALA", " -0.5163 1.9080"), "C", "name");
        row("mmCIF without occupancies",
            "data_a\nloop_\n_atom_site.type_symbol\n_atom_site.label_atom_id\n_atom_site.label_comp_id\n_atom_site."
            "Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\nN N GLY 0 0 0\nC CA GLY 1.5 0 0\n",
            "C N");
        row("labels by the formula",
            cifOf(cubic, "_chemical_formula_sum 'H2 O S'\n_space_group_IT_number 1\n", "SB 0 0 0\nW1 0.5 0 0\n"), "O S",
            "SB is taken as S");
        row("XYZ with a protein's names", "3\n\nN 0 0 0\nCA 1.46 0 0\nHG1 1.9 1 0\n", "C H N", "is taken as C");
        row("extended XYZ", "2\nProperties=species:S:1:Z:I:1:pos:R:3\nAu 79 0 0 0\nAg 47 0.5 0 2.9\n", "Ag Au");
        row("its species last", "2\nProperties=pos:R:3:species:S:1\n0 0 0 Au\n0.5 0 2.9 Ag\n", "Ag Au");
        row("XYZ of a simulation", "3\n\nOW 0 0 0\nHW1 1 0 0\nMW 0.1 0.1 0\n3\n\nOW 0 0 0\n", "H O",
            "atoms.txt:6: only the first frame");
    }

    void structures()
    {
        QFETCH(const QByteArray, content);
        QFETCH(const QString, expected);
        QFETCH(const QString, said);
        const Structure structure = structureFrom(content);
        QCOMPARE(formula(structure), expected);
        VERIFY_CONTAINS(textOf(structure.report.notes), said);
        QVERIFY2(textOf(structure.report.notes).contains("warning") == said.contains("warning"),
                 qPrintable(textOf(structure.report.notes)));
    }

    void valuesThatContradictEachOtherAreNoSlip()
    {
        VERIFY_CONTAINS(refusal([] { structureFrom(rockSaltCif().replace("loop_", "_cell_length_a 5.7\nloop_")); }),
                        "atoms.txt:9:");
    }

    void displacementsMayStandAmongTheSites()
    {
        const Structure structure =
            structureFrom(cifOf(orthorhombic, "P 1", "O1 0 0 0 0.01 0.02 0.03 0 0.004 0\n",
                                {"aniso_U_11", "aniso_U_22", "aniso_U_33", "aniso_U_12", "aniso_U_13", "aniso_U_23"}));
        QVERIFY(structure.atoms.at(0).b.isApprox(8.0 * pi * pi *
                                                 Matrix3{{0.01, 0, 0.004}, {0, 0.02, 0}, {0.004, 0, 0.03}}));
        QCOMPARE(structureFrom(pdbAtom(" C", "ALA", "")).atoms.at(0).b.norm(), 0.0);
    }

    void anExtendedXyzKeepsItsFractionalCoordinates()
    {
        Random random(8);
        for (int trial = 0; trial < 50; ++trial) {
            const Cell cell{random.uniform(3, 9),    random.uniform(3, 9),    random.uniform(3, 9),
                            random.uniform(70, 110), random.uniform(70, 110), random.uniform(70, 110)};
            const Matrix3 axes = random.rotation().matrix() * cellAxes(cell).transpose();
            const Vector3 fractions(random.uniform(), random.uniform(), random.uniform());
            const auto words = [](const Vector3& v) {
                return numberText(v[0]) + ' ' + numberText(v[1]) + ' ' + numberText(v[2]);
            };
            const Structure structure = structureFrom(
                ("1\nLattice=\"" + words(axes.col(0)) + ' ' + words(axes.col(1)) + ' ' + words(axes.col(2)) +
                 "\" Properties=species:S:1:forces:R:3:pos:R:3 pbc=\"T T T\"\nSi 1 2 3 " + words(axes * fractions) +
                 '\n')
                    .toUtf8());
            QVERIFY(cellAxes(cellOf(structure)).isApprox(cellAxes(cell), 1e-9));
            QVERIFY(structure.atoms.at(0).positionAngstrom.isApprox(cellAxes(cell).transpose() * fractions, 1e-9));
        }
    }

    void whatWasUnderstoodIsSaid()
    {
        Scene scene =
            with(smallScene(), {"crystal.structure=" + writeFile("salt.cif", rockSaltCif()),
                                "crystal.reflections=" + writeFile("salt.txt", "h k l I\n1 1 1 4\n2 0 0 9\n")});
        crystalIn(scene).constantF.reset();
        crystalIn(scene).cell.reset();
        QCOMPARE(filesUnderstood(resolved(scene)),
                 (QStringList{"salt.cif: F m -3 m · 5.64 × 5.64 × 5.64 Å · Cl4 Na4 · 2.16 g/cm³",
                              "salt.txt: 2 reflections · intensities I · P 1 · to 2.82 Å"}));
        VERIFY_CONTAINS(textOf(resolved(with(scene, {"detector.distance_mm=20"})).notes),
                        "past the measured data, which end at 2.82 Å");
    }

    void theEndsOfTheAtomicTablesAreReported()
    {
        const QString path = writeFile("plutonium.cif", cifOf(cubic, "P 1", "Pu1 0 0 0\nU1 0.5 0.5 0.5\n"));
        for (const Sample& sample : {Sample(CrystalSettings{.structure = path, .anomalous = true}),
                                     Sample(MoleculeSettings{.structure = path, .anomalous = true})}) {
            Scene scene = smallScene();
            scene.physics.sample = sample;
            const QString said = textOf(resolved(scene).notes);
            VERIFY_CONTAINS(said, "no f′ and f″ for Pu,");
            QVERIFY(!said.contains("form factors"));
            VERIFY_CONTAINS(textOf(resolved(with(scene, {"beam.energy_ev=60000", "detector.two_theta_deg=60"})).notes),
                            "form factors hold only to 0.25 Å");
        }
    }

    void aCenteredCellKeepsItsAbsences()
    {
        const QString path =
            writeFile("centered.cell", "CrystFEL unit cell file version 1.0\ncentering = I\na = 40 A\nb = 40 A\nc = 40 "
                                       "A\nal = 90 deg\nbe = 90 deg\nga = 90 deg\n");
        const Experiment experiment = resolved(with(smallScene(), {"crystal.structure=" + path}));
        QCOMPARE(experiment.structureFactors().intensity({1, 1, 2}), 1e4F);
        QCOMPARE(experiment.structureFactors().intensity({1, 1, 1}), 0.0F);
    }

    void aGeometrysKeysWorkOrAreReported()
    {
        const auto experimentWith = [](const QByteArray& keys) {
            const QByteArray panel = "clen = 0.08\nres = 1000\np/min_fs = 0\np/max_fs = 9\np/min_ss = 0\np/max_ss = "
                                     "7\np/corner_x = -5\np/corner_y = -4\np/fs = x\np/ss = y\n";
            return resolved(
                with(smallScene(), {"beam.bandwidth=0", "detector.geometry=" + writeFile("a.geom", keys + panel)}));
        };
        QCOMPARE(experimentWith("detector_shift_x = 20 mm\ndetector_shift_y = -0.003\n").detector->panels[0].cornerMm,
                 Vector3(15, -7, 100));
        QVERIFY(!textOf(experimentWith("adu_per_photon = 1\n").notes).contains("a.geom"));
        for (const QByteArray line :
             {"adu_per_photon = 30", "adu_per_eV = 0.001", "bandwidth = 0.02", "electron_voltage = 200 kV",
              "detector_shift_x = /entry/shift", "p/max_adu = 9000"})
            VERIFY_CONTAINS(textOf(experimentWith(line + '\n').notes),
                            QString(line).section(' ', 0, 0).section('/', -1));
    }
};

const bool enrolledAtoms = enroll<TestAtoms>("atoms");

} // namespace
} // namespace fringelight

#include "test_atoms.moc"
