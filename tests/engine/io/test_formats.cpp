#include "engine/io/formats.h"
#include "engine/samples/crystal/unitcell.h"
#include "engine/structure/symmetry.h"
#include "tests/support/fixtures.h"

#define GEMMI_WRITE_IMPLEMENTATION
#define USE_STD_SNPRINTF
#include <gemmi/mtz.hpp>

namespace fringelight {
namespace {

constexpr auto siliconCif = R"(data_silicon
_cell_length_a 5.43102(1)
_cell_length_b 5.43102
_cell_length_c 5.43102
_cell_angle_alpha 90
_cell_angle_beta 90
_cell_angle_gamma 90
_symmetry_space_group_name_H-M 'F d -3 m :2'
loop_
_atom_site_label
_atom_site_type_symbol
_atom_site_fract_x
_atom_site_fract_y
_atom_site_fract_z
_atom_site_B_iso_or_equiv
Si1 SI4+ 0.125 0.125 0.125 0.46
)";

constexpr auto mmcif = R"(data_one
_cell.length_a 21
_cell.length_b 27
_cell.length_c 33
_symmetry.space_group_name_H-M 'P 21 21 21'
loop_
_atom_site.id
_atom_site.type_symbol
_atom_site.label_atom_id
_atom_site.label_alt_id
_atom_site.label_comp_id
_atom_site.label_asym_id
_atom_site.auth_seq_id
_atom_site.Cartn_x
_atom_site.Cartn_y
_atom_site.Cartn_z
_atom_site.occupancy
_atom_site.B_iso_or_equiv
1 FE FE . HEM A 1 3.1 4.2 5.3 0.5 12
)";

constexpr auto reflectionCif = R"(data_one
_cell.length_a 20
_cell.length_b 20
_cell.length_c 30
_symmetry.space_group_name_H-M 'P 4'
loop_
_refln.index_h
_refln.index_k
_refln.index_l
_refln.F_meas_au
_refln.intensity_meas
1 2 3 5 30
1 0 1 2 -4
2 0 1 ? ?
)";

constexpr auto cellFile =
    "CrystFEL unit cell file version 1.0\ncentering = C\na = 7.9 nm ; comment\nb = 60 A\nc = 38 A\n"
    "al = 90 deg\nbe = 1.75 rad\nga = 90 deg\n";

std::shared_ptr<const UnitCell> unitCellOf(const CrystalSettings& settings)
{
    return UnitCellSource().get(settings, xRays, 0.6, 9000.0);
}

MillerGrid<float> intensitiesOf(const CrystalSettings& settings)
{
    const Amplitudes amplitudes = unitCellOf(settings)->amplitudes;
    MillerGrid<float> table(amplitudes.low, amplitudes.high);
    std::ranges::transform(amplitudes.values, table.values.begin(), [](ComplexFloat f) { return std::norm(f); });
    return table;
}

std::vector<float> intensitiesOfStructure(const QByteArray& content)
{
    return intensitiesOf({.structure = writeFile("structure.txt", content)}).values;
}

MillerGrid<float> intensitiesOfList(const QByteArray& content)
{
    return intensitiesOf({.reflections = writeFile("list.txt", content), .cell = Cell{20, 20, 30, 90, 90, 90}});
}

class TestFormats : public QObject {
    Q_OBJECT

private slots:
    void structuresReadAsSaved()
    {
        for (const QByteArray& clean : QByteArrayList{smallPdb(), siliconCif, mmcif})
            for (const QByteArray& variant : asSaved(clean))
                QVERIFY2(intensitiesOfStructure(variant) == intensitiesOfStructure(clean), variant);
    }

    void listsReadAsSaved()
    {
        const QByteArray clean = "1 0 -2 12.5\n2 1 0 3\n";
        QCOMPARE(intensitiesOfList(clean).at({1, 0, -2}), 156.25F);
        QCOMPARE(intensitiesOfList(clean).at({-1, 0, 2}), 0.0F);
        QByteArrayList variants = asSaved(clean);
        for (const char* separator : {"\t", ",", ", ", ";", " ; "})
            variants << QByteArray("h k l F\n" + clean).replace(" ", separator);
        variants << "\"1\",\"0\",\"-2\",\"12.5\",\n,,,\n2.0,+1,0,3e0 # weak\n" << "2024 run\n" + clean;
        for (const QByteArray& variant : variants)
            QVERIFY2(intensitiesOfList(variant).values == intensitiesOfList(clean).values, variant);
    }

    void pdbGivesItsAtoms()
    {
        const Structure structure = readStructure(writeFile("a.pdb", smallPdb()));
        QCOMPARE(structure.symmetry.name, "P 21 21 21");
        QCOMPARE(formula(structure), "C8 N4 O2 S4");
        COMPARE_WITHIN(structure.atoms.at(1).b(0, 2), 8.0 * pi * pi * -0.02, 1e-6);
        QCOMPARE(formula(readStructure(writeFile("a.cif", mmcif))), "Fe2");
    }

    void eitherOriginGivesTheSameCrystal()
    {
        const std::vector<float> second = intensitiesOfStructure(siliconCif);
        const std::vector<float> first = intensitiesOf({.structure = "builtin:silicon"}).values;
        QCOMPARE_LT(misplacedShare({second.begin(), second.end()}, {first.begin(), first.end()}), 1e-6);
    }

    void aFilesOwnOperatorsOutrankItsGroupName()
    {
        const QByteArray text = QByteArray(siliconCif) + "loop_\n_symmetry_equiv_pos_as_xyz\nx,y,z\n'-X, 1/2-Y, -Z'\n";
        QCOMPARE(formula(readStructure(writeFile("own.cif", text))), "Si2");
    }

    void aCellFileHasUnits()
    {
        const Structure structure = readStructure(writeFile("a.cell", cellFile));
        QCOMPARE(cellOf(structure)[0], 79.0);
        COMPARE_WITHIN(cellOf(structure)[4], 100.2676, 1e-6);
        QVERIFY(allows(structure.symmetry, {1, 1, 0}) && !allows(structure.symmetry, {1, 0, 0}));
    }

    void measuredDataAreExpanded()
    {
        const MillerGrid<float> table = intensitiesOfList(reflectionCif);
        for (const Miller& hkl : {Miller(1, 2, 3), Miller(-2, 1, 3), Miller(-1, -2, -3)})
            QCOMPARE(table.at(hkl), 30.0F);
        for (const Miller& hkl : {Miller(2, 1, 3), Miller(1, 0, 1), Miller(2, 0, 1)})
            QCOMPARE(table.at(hkl), 0.0F);
    }

    void mtzPrefersIntensities()
    {
        gemmi::Mtz mtz(true);
        mtz.spacegroup = gemmi::find_spacegroup_by_name("P 4");
        mtz.set_cell_for_all({20, 20, 30, 90, 90, 90});
        mtz.add_dataset("made up");
        mtz.add_column("FP", 'F', -1, -1, false);
        mtz.add_column("IMEAN", 'J', -1, -1, false);
        const std::array<float, 10> rows{1, 2, 3, 5, 30, 1, 0, 1, 2, NAN};
        mtz.set_data(rows.data(), rows.size());
        std::string bytes;
        mtz.write_to_string(bytes);
        const auto crystal =
            unitCellOf({.reflections = writeFile("a.mtz.gz", gzipped(QByteArray::fromStdString(bytes)))});
        QCOMPARE(crystal->cell[2], 30.0);
        QCOMPARE(crystal->intensity({2, -1, -3}), 30.0F);
        QCOMPARE(crystal->intensity({1, 0, 1}), 0.0F);
        VERIFY_CONTAINS(refusal([&] { intensitiesOfList(QByteArray::fromStdString(bytes).left(100)); }), "damaged MTZ");
    }

    void crystfelHasItsPointGroupAlone()
    {
        const auto list = [](const QByteArray& group) {
            return intensitiesOfList("CrystFEL reflection list version 2.0\nSymmetry: " + group +
                                     "\n h k l I phase sigma(I) nmeas\n 1 2 3 40.0 - 1.0 5\nEnd of reflections\n");
        };
        QCOMPARE(list("2").at({-1, -2, 3}), 40.0F);
        QCOMPARE(list("2").at({-1, -2, -3}), 0.0F);
        QCOMPARE(list("2_uab").at({-1, 2, -3}), 40.0F);
        QCOMPARE(list("321_H").at({2, 1, -3}), 40.0F);
        QCOMPARE(list("3_R").at({2, 3, 1}), 40.0F);
        for (const auto& [symbol, order] :
             std::map<QString, size_t>{{"-1", 2}, {"mm2", 4}, {"-4m2", 8}, {"-3m1_H", 12}, {"-62m", 12}, {"m-3m", 48}})
            QCOMPARE(pointGroup(symbol, {}).operations.size(), order);
    }

    void badStructuresAreExplained_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("message");
        const auto cif = [](const char* good, const char* bad) { return QByteArray(siliconCif).replace(good, bad); };
        QTest::newRow("a letter in a number")
            << smallPdb().replace("4.400", "4.4O0") << "structure.txt:4: columns 31 to 38";
        QTest::newRow("tabs") << smallPdb().replace("       3.100", "\t3.100") << "structure.txt:3:";

        QTest::newRow("an unknown group")
            << smallPdb().replace("P 21 21 21", "P 21 21 91") << "structure.txt:2: unknown space group";
        QTest::newRow("a colour code") << smallPdb().replace("ATOM      3", "\033[32mATOM      3")
                                       << "structure.txt:6: this record has a control";
        QTest::newRow("no cell") << smallPdb().replace("CRYST1", "REMARK") << "[molecule]";
        QTest::newRow("no origin") << cif(" :2", "") << "structure.txt:8: space group F d -3 m has two origins";
        QTest::newRow("no group") << cif("_symmetry_space", "_note") << "no space group";
        QTest::newRow("an unknown type") << cif("SI4+", "Xy") << "structure.txt:16: atom Si1 is of an unknown element";
        QTest::newRow("a missing coordinate") << cif("0.125 0.46", "? 0.46") << "structure.txt:16:";
        QTest::newRow("a short row") << cif(" 0.46", "") << "not valid CIF";
        QTest::newRow("half a group") << cif("loop_", "loop_ _symmetry_equiv_pos_as_xyz x,y,z -y,x,z\nloop_")
                                      << "not a whole group";
        QTest::newRow("a cell without a unit") << QByteArray(cellFile).replace("60 A", "60") << "structure.txt:4:";
        QTest::newRow("a cell alone") << QByteArray(cellFile) << "no atoms";
        QTest::newRow("reflections") << QByteArray(reflectionCif) << "crystal.reflections";
        QTest::newRow("half a download") << gzipped(smallPdb()).chopped(20) << "cut short";
        QTest::newRow("nothing") << QByteArray() << "no atoms";
    }

    void badStructuresAreExplained()
    {
        QFETCH(const QByteArray, content);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(refusal([&] { intensitiesOfStructure(content); }), message);
    }

    void badListsAreExplained()
    {
        for (const auto& [content, message] : std::map<QByteArray, QString>{
                 {"1 0 0 12.5\n2 0 0 many\n", "list.txt:2: \"many\" is not a number"},
                 {"1 0 0 many\n2 0 0 5\n", "list.txt:1:"},
                 {"1;0;0;12,5\n2;0;0;3.5\n", "has a comma"},
                 {"1;0;0;12,500\n", "decimals or thousands"},
                 {"1 0 0\n", "found 3 numbers"},
                 {"1.5 0 0 3\n", "whole numbers"},
                 {"10001 0 0 3\n", "10000"},
                 {"h k l d\n1 0 0 3\n", "list.txt:1: no column is headed as the amplitude"},
                 {"h,k,l,F,sigma\n1,0,0,,3\n2,0,0,4,1\n", "list.txt:2: column 4 has no value"},
                 {"h\tk\tl\tF\tsigma\n1\t0\t0\t5\t3\n2\t0\t0\t\t1\n", "list.txt:3: column 4 has no value"},
                 {"1 0 0 5\nsee below\n2 0 0 4\n", "list.txt:2: \"see below\" is neither"},
                 {"   1   0   0   10.00    1.00  -2\n   0   0   0    0.00    0.00   0\n", "HKLF 5"},
                 {"!FORMAT=XDS_ASCII\n1 0 0 5 1\n!END_OF_DATA\n", "XDS"},
                 {"", "no rows"}})
            VERIFY_CONTAINS(refusal([&] { intensitiesOfList(content); }), message);
    }
};

const bool enrolledFormats = enroll<TestFormats>("formats");

} // namespace
} // namespace fringelight

#include "test_formats.moc"
