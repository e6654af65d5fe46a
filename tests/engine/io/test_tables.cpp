// Tables as programs write them and people type them: each must give known values, or a message that names its line.
#include "engine/io/formats.h"
#include "engine/samples/crystal/unitcell.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

using Listed = std::vector<std::array<double, 4>>;

QString tableFile(const QByteArray& content)
{
    return writeFile("table.txt", content);
}

Listed listed(const Reflections& reflections)
{
    Listed rows;
    for (const auto& [hkl, intensity] : merged(reflections).list)
        rows.push_back({double(hkl[0]), double(hkl[1]), double(hkl[2]), roundedTo(intensity, 9)});
    return rows;
}

/// Writes named columns in one of the many ways that mean the same.
QByteArray randomlyWritten(QStringList names, std::vector<Numbers> rows, Random& random)
{
    const auto pick = [&](const QStringList& choices) {
        return choices[qsizetype(random.uniform(0, double(choices.size())))];
    };
    const auto chance = [&] { return random.uniform() < 0.4; };
    const auto addColumn = [&](const QString& name, qsizetype at, auto value) {
        names.insert(at, name);
        for (size_t i = 0; i < rows.size(); ++i)
            rows[i].insert(rows[i].begin() + at, value(i));
    };
    if (names.front() != "x" && chance())
        addColumn("sigma", names.size(), [&](size_t /*row*/) { return random.uniform(1.0, 2.0); });
    for (qsizetype i = 1; i < names.size(); ++i) {
        const auto other = qsizetype(random.uniform(0, double(i + 1)));
        names.swapItemsAt(i, other);
        for (Numbers& row : rows)
            std::swap(row[i], row[other]);
    }
    const QString separator = pick({" ", "   ", "\t", ",", ", ", ";", " | "});
    if (chance())
        addColumn(separator == "," ? "" : "No", 0, [](size_t row) { return double(row + 1); });
    const bool decimalCommas = (separator == ";" || separator == "\t") && chance();
    const QString quote = chance() ? "\"" : "";
    const QString end = pick({"\n", "\r\n", "\n\n"});
    const auto line = [&](const QStringList& fields) {
        return quote + fields.join(quote + separator + quote) + quote + end;
    };
    QString text =
        pick({"", "Measured in March" + end, "# by the lab's own program" + end}) + pick({"", "", "# "}) + line(names);
    for (const Numbers& row : rows) {
        QStringList fields;
        for (const double number : row)
            fields << QString::number(number, 'f', number == std::round(number) ? 0 : 8)
                          .replace('.', decimalCommas ? ',' : '.');
        text += line(fields);
    }
    return (chance() ? text.toUpper() : text).toUtf8();
}

class TestTables : public QObject {
    Q_OBJECT

private slots:
    void reflections_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("said");
        const auto row = [](const char* name, const char* content, const char* said = "") {
            QTest::newRow(name) << QByteArray(content) << QString(said);
        };
        row("no heading", "1 0 -2 12\n2 1 0 3\n3 1 1 40\n", "taken as amplitudes");
        row("intensities in a comment", "# h k l I sigma\n1 0 -2 144 1\n2 1 0 9 1\n3 1 1 1600 1\n");
        row("squares", "h k l F^2\n1 0 -2 144\n2 1 0 9\n3 1 1 1600\n");
        row("SHELX's name for them", "H K L Fo**2 sig(Fo**2)\n1 0 -2 144 1\n2 1 0 9 1\n3 1 1 1600 1\n");
        row("a data frame", ",h,k,l,F\n0,1,0,-2,12\n1,2,1,0,3\n2,3,1,1,40\n");
        row("row names without a heading", "\"h\" \"k\" \"l\" \"F\"\n\"1\" 1 0 -2 12\n\"2\" 2 1 0 3\n\"3\" 3 1 1 40\n");
        row("a column without a heading", "h k l F\n1 0 -2 12 1\n2 1 0 3 1\n3 1 1 40 1\n3 1 1 40 1\n");
        row("an empty first column", ";h;k;l;F\n;1;0;-2;12\n;2;1;0;3\n;3;1;1;40\n");
        row("d before F", "h k l d(Å) |F|\n1 0 -2 2.5 12\n2 1 0 2.1 3\n3 1 1 1.7 40\n");
        row("one name for the indices", "hkl  d  F\n1 0 -2 2.5 12\n2 1 0 2.1 3\n3 1 1 1.7 40\n");
        row("four hexagonal indices", "h k i l I\n1 0 -1 -2 144\n2 1 -3 0 9\n3 1 -4 1 1600\n");
        row("real and imaginary parts", "h k l Re(F) Im(F)\n1 0 -2 0 12\n2 1 0 -3 0\n3 1 1 24 32\n");
        row("VESTA", " h k l  d (Å)  F(real)  F(imag)  |F|  2θ  I  M\n1 0 -2 2.5 12 0 12 30 100 6\n2 1 0 2.1 3 0 3 35 "
                     "2 12\n3 1 1 1.7 40 0 40 40 7 24\n");
        row("a table in Markdown",
            "| h | k | l | F |\n|---|---|---|---|\n| 1 | 0 | -2 | 12 |\n| 2 | 1 | 0 | 3 |\n| 3 | 1 | 1 | 40 |\n");
        row("a cell above the heading", "5.4 5.4 5.4 90 90 90\nh k l F\n1 0 -2 12\n2 1 0 3\n3 1 1 40\n",
            "warning: table.txt:1:");
        row("a heading on each page", "h k l F\n1 0 -2 12\n\nh k l F\n2 1 0 3\n3 1 1 40\n");
        row("a total", "h,k,l,F\n1,0,-2,12\n2,1,0,3\n3,1,1,40\nTotal,6,2,55\n", "warning: table.txt:5:");
        row("uncertainties and true minus signs", "h k l F\n1 0 −2 12.0(3)\n2 1 0 3.0D+00\n3 1 1 40(2)\n");
        row("repeated measurements", "h k l I\n1 0 -2 140\n1 0 -2 148\n2 1 0 -1\n2 1 0 19\n3 1 1 1600\n");
        row("SHELX",
            "   1   0  -2  144.00    2.00   1\n   2   1   0    9.00    2.00   1\n   3   1   11600.000    2.00   2\n"
            "   0   0   0    0.00    0.00   0\nCELL 0.71 5 5 5 90 90 90\n");
        row("row names of a subset", "\"h\" \"k\" \"l\" \"F\"\n\"3\" 1 0 -2 12\n\"7\" 2 1 0 3\n\"8\" 3 1 1 40\n");
        row("h counts up", "1 0 -2 12 1\n2 1 0 3 1\n3 1 1 40 1\n", "warning: table.txt: its first column counts up");
        row("squares in words", "h,k,l,Freq,Structure factor squared\n1,0,-2,5,144\n2,1,0,5,9\n3,1,1,5,1600\n");
        row("SHELX in free format", "1 0 -2 144 2\n2 1 0 9 2\n3 1 1 1600 2\n0 0 0 0 0\n");
    }

    void reflections()
    {
        QFETCH(const QByteArray, content);
        QFETCH(const QString, said);
        const Reflections reflections = readReflections(tableFile(content));
        QCOMPARE(listed(reflections), (Listed{{1, 0, -2, 144}, {2, 1, 0, 9}, {3, 1, 1, 1600}}));
        QCOMPARE(roleOf(tableFile(content)), FileRole::Reflections);
        VERIFY_CONTAINS(textOf(reflections.report.notes), said);
        QCOMPARE(textOf(reflections.report.notes).contains("warning"), said.contains("warning"));
    }

    void aUniqueListTakesTheStructuresSymmetry()
    {
        QByteArray list;
        for (int l = 1; l <= 9; ++l)
            list += QByteArray::number(l).rightJustified(4) + "   2   1   25.00    1.00\n";
        CrystalSettings settings{.reflections = writeFile("unique.hkl", list + "   0   0   0    0.00    0.00\n"),
                                 .cell = Cell{21, 27, 33, 90, 90, 90}};
        const auto alone = UnitCellSource().get(settings, xRays, 0.6, 9000.0);
        QCOMPARE(alone->intensity({-3, -2, -1}), 25.0F);
        QCOMPARE(alone->intensity({3, -2, 1}), 0.0F);
        VERIFY_CONTAINS(textOf(alone->ofReflections.notes), "Give crystal.structure");
        settings.structure = writeFile("unique.pdb", smallPdb());
        const auto expanded = UnitCellSource().get(settings, xRays, 0.6, 9000.0);
        QCOMPARE(expanded->intensity({3, -2, 1}), 25.0F);
        QCOMPARE(textOf(expanded->ofReflections.notes), "");
        QCOMPARE(expanded->ofReflections.understood, "9 reflections · SHELX's intensities · P 21 21 21");
    }

    void spectra_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("said");
        const auto row = [](const QByteArray& name, const QByteArray& content, const char* said = "") {
            QTest::newRow(name) << content << QString(said);
        };
        for (int i = 0; const QByteArray& variant : asSaved("8900 0\n9000 2500\n9050 1000\n"))
            row("as saved " + QByteArray::number(i++), variant, "taken to be in eV");
        row("keV, falling", "Energy (keV),Flux\n9.05,1\n9,2.5\n8.9,0\n8.1,0\n");
        row("a flux for each keV", "E [eV]\tFlux [ph/s/keV]\n8900\t0\n9000\t2.5\n9050\t1\n");
        row("the other order", "counts energy_keV\n0 8.9\n25 9\n10 9.05\n");
        row("row numbers", "No,Energy (eV),Flux\n1,8900,0\n2,9000,2.5\n3,9050,1\n");
        row("row numbers without a heading", "1 8900 0\n2 9000 2.5\n3 9050 1\n",
            "warning: table.txt: its first column");
        row("another energy in a comment", "# Critical energy (keV): 0.5\n8900 0\n9000 2.5\n9050 1\n",
            "taken to be in eV");
        row("a row of units", "Energy\tFlux\nkeV\tph/s\n8.9\t0\n9\t2.5\n9.05\t1\n");
        row("listed columns", "# Column 1: flux\n# Column 2: energy (keV)\n0 8.9\n2.5 9\n1 9.05\n");
        row("names of several words", "Photon energy (keV) Photon flux\n8.9 0\n9 2.5\n9.05 1\n");
        row("thousands", "Energy,Flux\n\"8,900\",0\n\"9,000\",\"2,500.0\"\n\"9,050\",\"1,000\"\n");
        row("thousands alone", "Energy,Flux\n\"8,900\",0\n\"9,000\",\"2,500\"\n\"9,050\",\"1,000\"\n",
            "warning: table.txt:4: a comma");
        row("decimal commas", "Energie (keV);Counts\n8,9;0\n9;2,5\n9,05;1\n");
        row("a title with a number", "Run 5\n8900 0\n9000 2.5\n9050 1\n", "warning: table.txt:1:");
        row("a unit in the title", "Tube at 50 keV, energies in eV\n8900 0\n9000 2.5\n9050 1\n", "as eV");
        row("for each share of bandwidth", "E (eV), Flux (ph/s/0.1%bw)\n8900,0\n9000,22500\n9050,9050\n",
            "share of bandwidth");
        // dN/dλ = dN/dE · E/λ, which goes as E².
        row("over wavelength", "lambda (Å) counts\n1.39308088 0\n1.37760220 202.5\n1.36999114 81.9025\n", "for each Å");
    }

    /// A triangle from 8900 to 9000 eV, and a trapezium from there to 9050 eV, have their centre at 8989.7 eV.
    void spectra()
    {
        QFETCH(const QByteArray, content);
        QFETCH(const QString, said);
        const SpectrumFile file = readSpectrum(tableFile(content));
        const double trapezium = 9000.0 + 50.0 * (2.5 + 2.0) / (3.0 * 3.5);
        COMPARE_WITHIN(xRays.energyEvOf(file.spectrum.meanK()),
                       (125.0 * (8900.0 + 200.0 / 3.0) + 87.5 * trapezium) / 212.5, 1e-6);
        VERIFY_CONTAINS(textOf(file.report.notes), said);
        QCOMPARE(textOf(file.report.notes).contains("warning"), said.contains("warning"));
    }

    void badSpectraAreExplained()
    {
        for (const auto& [content, message] : std::map<QByteArray, QString>{
                 {"8.9 0\n9.0 1\n", "table.txt:1: the energy is 8.9"},
                 {"wavelength flux\n400 1\n500 1\n", "table.txt:1: the wavelength has no unit"},
                 {"Energy,Flux\n#N/A,500\n9500,1\n9600,2\n", "table.txt:2: \"#N/A\""},
                 {"Energy,Flux\n9400,1\n#DIV/0!,500\n9500,1\n", "table.txt:3:"},
                 {"NaN 500\n9500 1\n9600 2\n", "table.txt:1:"},
                 {"Energy Flux\n94OO 500\n9500 1\n9600 2\n", "table.txt:2:"},
                 {"9400,1\n9500,2\n96OO,3\n", "table.txt:3:"},
                 {"Energy,Flux\nabout 9400,1\n9500,2\n9600,3\n", "table.txt:2:"},
                 {"No,Energy\n1,9400\n2,9500\n3,9600\n", "no column is headed as the flux"},
                 {"9400,1\n,2\n9600,3\n", "table.txt:2: column 1 has no value"}})
            VERIFY_CONTAINS(refusal([&] { readSpectrum(tableFile(content)); }), message);
    }

    void indices_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("said");
        const auto row = [](const char* name, const char* content, const char* said = "") {
            QTest::newRow(name) << QByteArray(content) << QString(said);
        };
        row("no heading", "500 2 0.5\n600 2 0.5\n", "warning: table.txt: no unit");
        row("refractiveindex.info", "wl,n\n0.5,1\n0.6,3\n\nwl,k\n0.4,0.2\n0.65,0.7\n", "µm");
        row("the same, far into the infrared", "wl,n,k\n0.5,2,0.5\n0.6,2,0.5\n200,3,1\n",
            "warning: table.txt: no unit");
        row("side by side", "wl (nm),n,wl (nm),k\n500,1,400,0.2\n600,3,650,0.7\n700,3,,\n");
        row("k first", "k n wavelength (nm)\n0.5 2 500\n0.5 2 600\n");
        row("only n and k named", "Microns\nk n\n0.5 0.5 2\n0.6 0.5 2\n", "as µm");
        row("a title that names them", "n and k of gold, over µm\n0.5 2 0.5\n0.6 2 0.5\n",
            "warning: table.txt:1: the unit");
        row("another unit in a comment", "# converted from eV\n# thickness (nm): 50\n0.5 2 0.5\n0.6 2 0.5\n",
            "warning: table.txt: no unit");
        row("parts in words", "nm,Refractive index (real),Refractive index (imaginary)\n500,2,0.5\n600,2,0.5\n");
        row("two columns of n", "nm,n1,n2\n500,2,0.5\n600,2,0.5\n",
            "warning: table.txt:1: the column \"n2\" is taken as k");
        row("parts of ε in words",
            "nm,Real part of permittivity,Imaginary part of permittivity\n500,3.75,2\n600,3.75,2\n");
        row("a film's thickness in the title", "A film of 25 nm\nlambda/um n k\n0.5 2 0.5\n0.6 2 0.5\n");
        row("energies in a comment", "# eV n k\n2 2 0.5\n3 2 0.5\n");
        row("wavenumbers", "wavenumber (cm-1);n;k\n20000;2;0,5\n16000;2;0,5\n");
        row("microns past 100", "Wavelength (mic)\tn\tk\n0.5\t2\t0.5\n0.6\t2\t0.5\n200\t3\t1\n");
        row("metres", "lambda (m),n,k\n5e-7,2,0.5\n6e-7,2,0.5\n");
        row("a permittivity", "Wavelength (nm),e1,e2\n500,3.75,2\n600,3.75,2\n");
        row("the same with primes", "E (eV)  ε''  ε'\n2 2 3.75\n3 2 3.75\n");
        row("δ and β", " Au Density=19.32\n Energy(eV), Delta, Beta\n 2. -1. 0.5\n 3. -1. 0.5\n");
        row("Draine's", "wave(um) eps_1-1 eps_2 Re(n)-1 Im(n)\n0.5 2.75 2 1 0.5\n0.6 2.75 2 1 0.5\n");
        row("YAML", "REFERENCES: \"Made up\"\nDATA:\n  - type: tabulated nk\n    data: |\n        0.5 2 0.5\n        "
                    "0.6 2 0.5\nSPECS:\n    thickness: 25 nm\n");
        row("YAML with a formula",
            "DATA:\n  - type: formula 5\n    wavelength_range: 0.4 0.7\n    coefficients: 1 0.3025 -2\n"
            "  - type: tabulated k\n    data: |\n        0.5 0.4\n        0.6 0.6\n");
    }

    void indices()
    {
        QFETCH(const QByteArray, content);
        QFETCH(const QString, said);
        const IndexTable table = readIndexTable(tableFile(content));
        QCOMPARE_LT(std::abs(table.at(0.55) - std::complex(2.0, 0.5)), 1e-6);
        VERIFY_CONTAINS(textOf(table.report.notes), said);
        QCOMPARE(textOf(table.report.notes).contains("warning"), said.contains("warning"));
        QVERIFY(said.contains("no unit") || roleOf(tableFile(content)) == FileRole::Material);
    }

    /// Silica, N-BK7 and standard air have known indices at the helium d line; the others are worked by hand at 2 µm.
    void dispersionFormulas()
    {
        for (const auto& [formula, coefficients, um, n] : std::vector<std::tuple<int, QByteArray, double, double>>{
                 {1, "0 0.6961663 0.0684043 0.4079426 0.1162414 0.8974794 9.896161", 0.58756, 1.45846},
                 {2, "0 1.03961212 0.00600069867 0.231792344 0.0200179144 1.01046945 103.560653", 0.58756, 1.51680},
                 {3, "2 0.5 2", 2.0, 2.0},
                 {4, "1 1.5 2 2 1 0 0 0 0 1.25 2", 2.0, 3.0},
                 {6, "0 0.05792105 238.0185 0.00167917 57.362", 0.58756, 1.000277},
                 {7, "1 3.972 0 0.25", 2.0, 3.0},
                 {8, "0.1 0.1 2 0.05", 2.0, 2.0},
                 {9, "1 3 1 4 1 1", 2.0, 2.0}}) {
            const QByteArray text = "DATA:\n  - type: formula " + QByteArray::number(formula) +
                                    "\n    wavelength_range: " + QByteArray::number(0.95 * um) + ' ' +
                                    QByteArray::number(1.05 * um) + "\n    coefficients: " + coefficients + '\n';
            COMPARE_WITHIN(readIndexTable(tableFile(text)).at(um).real(), n, 5e-6);
        }
        VERIFY_CONTAINS(refusal([] {
                            readIndexTable(
                                tableFile("DATA:\n  - type: tabulated nk\n    data: |\n      0.5 1 2\n      0.6 1\n"));
                        }),
                        "table.txt:5:");
    }

    void aTableWithoutKDoesNotAbsorb()
    {
        const IndexTable table = readIndexTable(tableFile("wl,n\n0.5,1.52\n0.6,1.50\n"));
        QCOMPARE_LT(std::abs(table.at(0.55) - 1.51), 1e-12);
        QCOMPARE(table.report.understood, "500 to 600 nm · n over µm");
        VERIFY_CONTAINS(textOf(table.report.notes), "no k");
        VERIFY_CONTAINS(refusal([] { readIndexTable(tableFile("wl,k\n0.5,1\n0.6,2\n")); }), "no n");
    }

    void dipoles()
    {
        const QByteArray ddscat =
            " >a corner\n 3 = NAT\n 1 0 0 = A_1 vector\n 0 1 0 = A_2 vector\n 1 1 1 = lattice spacings "
            "(d_x,d_y,d_z)/d\n"
            " 0 0 0 = lattice offset x0(1-3)\n JA IX IY IZ ICOMP(x,y,z)\n1 4 0 0 1 1 1\n2 5 0 0 2 2 2\n3 4 0 2 1 1 1\n";
        for (const QByteArray& content : QByteArrayList{ddscat, "Nmat=2\n4 0 0 1\n5 0 0 2\n4 0 2 1\n",
                                                        ",z,y,x,material\n0,0,0,4,1\n1,0,0,5,2\n2,2,0,4,1\n"}) {
            const DipoleGrid grid = readDipoles(tableFile(content));
            QCOMPARE(roleOf(tableFile(content)), FileRole::Dipoles);
            QCOMPARE(grid.report.understood, "3 dipoles in 2 × 1 × 3 cells · 2 materials");
            QCOMPARE((std::array{grid.materialAt({0, 0, 0}), grid.materialAt({1, 0, 0}), grid.materialAt({0, 0, 2}),
                                 grid.materialAt({1, 0, 2})}),
                     (std::array{1, 2, 1, 0}));
        }
        for (const auto& [content, message] : std::map<QByteArray, QString>{
                 {QByteArray(ddscat).replace("3 = NAT", "4 = NAT"), "table.txt:2: this promises 4"},
                 {QByteArray(ddscat).replace("1 1 1 = l", "1 1 2 = l"), "table.txt:5: the lattice spacings"},
                 {QByteArray(ddscat).replace("2 2 2", "2 2 1"), "table.txt:9: this dipole has different materials"},
                 {"#lattice spacings: 1 1 2\n0 0 0\n", "table.txt:1: the lattice spacings"}})
            VERIFY_CONTAINS(refusal([&] { readDipoles(tableFile(content)); }), message);
    }

    void anyWayOfWritingATableGivesItsValues()
    {
        Random random(15);
        for (int trial = 0; trial < 150; ++trial) {
            std::vector<Numbers> list;
            std::vector<Numbers> curve;
            for (int i = 0; i < 5; ++i) {
                list.push_back({double(2 * i - 3), std::round(random.uniform(-9, 9)), std::round(random.uniform(-9, 9)),
                                roundedTo(random.uniform(1, 900), 6)});
                curve.push_back({400.5 + 50.0 * i, random.uniform(0.1, 3.0), random.uniform(0.0, 3.0)});
            }
            const bool amplitudes = trial % 2 == 0;
            QByteArray text = randomlyWritten({"h", "k", "l", amplitudes ? "F" : "I"}, list, random);
            try {
                const Listed read = listed(readReflections(tableFile(text)));
                for (size_t i = 0; i < list.size(); ++i)
                    QVERIFY2((read.at(i) == std::array{list[i][0], list[i][1], list[i][2],
                                                       roundedTo(std::pow(list[i][3], amplitudes ? 2 : 1), 9)}),
                             text);

                text = randomlyWritten({"wavelength (nm)", "n", "k"}, curve, random);
                const IndexTable table = readIndexTable(tableFile(text));
                for (const Numbers& row : curve)
                    QVERIFY2(std::abs(table.at(row[0] / 1000.0) - std::complex(row[1], row[2])) < 1e-7, text);

                text = randomlyWritten({"energy (eV)", "flux"}, {{400.5, 1.5}, {500.5, 1.5}, {600.5, 1.5}}, random);
                QVERIFY2(std::abs(xRays.energyEvOf(readSpectrum(tableFile(text)).spectrum.meanK()) - 500.5) < 1e-6,
                         text);

                text = randomlyWritten({"x", "y", "z"}, {{4, 0, 0}, {7, 0, 1}, {4, 2, 0}}, random);
                QVERIFY2(readDipoles(tableFile(text)).report.understood == "3 dipoles in 4 × 3 × 2 cells · 1 material",
                         text);
            } catch (const InputError& error) {
                QFAIL(error.what() + (" from\n" + text));
            }
        }
    }

    void noDamagedRowIsDroppedInSilence()
    {
        Random random(16);
        const QStringList marks{"#N/A", "n/a", "NaN", "?", "-", "1O", "#VALUE!", "x"};
        for (int trial = 0; trial < 300; ++trial) {
            const auto below = [&](qsizetype count) { return qsizetype(random.uniform(0, double(count))); };
            QList<QStringList> rows{{"9100", "3"}, {"9200", "5"}, {"9300", "4"}, {"9400", "2"}};
            const qsizetype damaged = below(rows.size());
            rows[damaged][below(2)] = marks[below(marks.size())];
            const QChar separator = QStringLiteral(" \t,;")[below(4)];
            QStringList lines = trial % 2 == 0 ? QStringList{"energy" + QString(separator) + "flux"} : QStringList();
            const QString where = place("table.txt", lines.size() + damaged + 1);
            for (const QStringList& row : rows)
                lines << row.join(separator);
            QString said;
            const QString refused =
                refusal([&] { said = textOf(readSpectrum(tableFile(lines.join('\n').toUtf8())).report.notes); });
            QVERIFY2((said + refused).contains(where), qPrintable(lines.join('\n') + '\n' + said + refused));
        }
    }
};

const bool enrolledTables = enroll<TestTables>("tables");

} // namespace
} // namespace fringelight

#include "test_tables.moc"
