#include "engine/io/indexed.h"

#include "engine/base/units.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace fringelight {
namespace {

/// From a program's own right-handed frame to ours: `first` is the usual change of axes, and the least further turn
/// then puts its beam on +z.
Matrix3 toOurFrame(const InputFile& file, const Vector3& usualSigns, const Vector3& beam)
{
    if (!std::isnormal(beam.norm()))
        file.refuse(0, "its beam has no direction; give the file as its program wrote it");
    return Rotation::FromTwoVectors(usualSigns.cwiseProduct(beam), Vector3::UnitZ()).matrix() * usualSigns.asDiagonal();
}

/// From panels as rows of [[detector.panel]], which are checked as those are.
Geometry geometryOfPanels(const InputFile& file, const Rows& panels, double wavelengthAngstrom)
{
    Scene scene;
    try {
        parameter("detector.panel").assign(scene, panels.empty() ? Rows{Numbers(11)} : panels);
    } catch (const KeyError& error) {
        file.refuse(0, "its detector cannot be used:" + QString(error.what()).section(':', 1));
    }
    Geometry geometry{.detector = detectorOf(scene.physics.detector)};
    if (wavelengthAngstrom >= 0.001 && wavelengthAngstrom <= 1e6)
        geometry.energyEv = evAngstrom / wavelengthAngstrom;
    return geometry;
}

Numbers panelRow(const Vector2& pixels, const Vector3& corner, const Vector3& fast, const Vector3& slow)
{
    Numbers row(pixels.begin(), pixels.end());
    for (const Vector3& vector : {corner, fast, slow})
        row.insert(row.end(), vector.begin(), vector.end());
    return row;
}

Goniometer goniometerOf(const Vector3& axis, double startDeg, double rangeDeg)
{
    return {{axis.x(), axis.y(), axis.z()}, startDeg, rangeDeg};
}

// DIALS

Vector3 jsonVector(const QJsonValue& list)
{
    return {list[0].toDouble(), list[1].toDouble(), list[2].toDouble()};
}

Matrix3 jsonMatrix(const QJsonValue& list)
{
    Matrix3 matrix = Matrix3::Identity();
    for (int i = 0; i < 9 && list.isArray(); ++i)
        matrix(i / 3, i % 3) = list[i].toDouble();
    return matrix;
}

QJsonValue parsedJson(InputFile& file)
{
    QJsonParseError error;
    // A title is blanked, which keeps the lines' numbers. Python writes two words for what is no number.
    QByteArray json = file.text().toUtf8().replace("NaN", "0.0").replace("Infinity", "1e300");
    std::replace_if(json.begin(), std::ranges::find(json, '{'), [](char each) { return each != '\n'; }, ' ');
    const QJsonDocument document = QJsonDocument::fromJson(json, &error);
    if (!document.isObject())
        file.refuse(json.left(error.offset).count('\n') + 1, error.errorString() + "; give an .expt as DIALS wrote it");
    return document.object();
}

QJsonValue modelOf(const QJsonValue& list, const QJsonValue& experiment, const QString& kind)
{
    return list[kind][experiment[kind].toInt(-1)];
}

Matrix3 dialsToOurs(const InputFile& file, const QJsonValue& list, const QJsonValue& experiment)
{
    const QJsonValue beam = modelOf(list, experiment, "beam");
    return toOurFrame(file, {-1.0, 1.0, -1.0},
                      beam.isObject() ? Vector3(-jsonVector(beam["direction"])) : Vector3(-Vector3::UnitZ()));
}

/// Each node's axes and origin are in its parent's frame.
Eigen::Affine3d frameOf(const QJsonValue& node)
{
    Eigen::Affine3d frame = Eigen::Affine3d::Identity();
    const Vector3 fast = jsonVector(node["fast_axis"]);
    const Vector3 slow = jsonVector(node["slow_axis"]);
    frame.matrix().topRows<3>() << fast, slow, fast.cross(slow), jsonVector(node["origin"]);
    return frame;
}

void findParents(const QJsonValue& group, const Eigen::Affine3d& above, std::map<int, Eigen::Affine3d>& parents)
{
    for (const QJsonValue child : group["children"].toArray()) {
        if (child["panel"].isDouble())
            parents[child["panel"].toInt()] = above * frameOf(group);
        else
            findParents(child, above * frameOf(group), parents);
    }
}

// XDS

std::vector<double> numbersIn(const QString& text)
{
    std::vector<double> numbers;
    for (const QString& word : text.simplified().split(' ')) {
        const std::optional<double> number = toNumber(word);
        if (!number)
            break;
        numbers.push_back(*number);
    }
    return numbers;
}

struct XdsInstrument {
    Vector3 beam;
    double wavelength = 0.0;
    Vector3 rotationAxis;
    double startDeg = 0.0;
    double rangeDeg = 0.0;
    Vector2 pixels;
    Vector2 pixelMm;
    Vector2 origin;
    double distanceMm = 0.0;
    Vector3 fast;
    Vector3 slow;

    /// Its x runs along the rows and its y down the columns, as a rule.
    Matrix3 toOurs(const InputFile& file) const { return toOurFrame(file, {-1.0, -1.0, 1.0}, beam); }

    Geometry geometry(const InputFile& file) const
    {
        const Matrix3 turn = toOurs(file);
        const Vector3 across = turn * fast.normalized() * pixelMm.x();
        const Vector3 down = turn * slow.normalized() * pixelMm.y();
        const Vector3 corner =
            distanceMm * across.cross(down).normalized() - (origin.x() - 0.5) * across - (origin.y() - 0.5) * down;
        Geometry geometry = geometryOfPanels(file, {panelRow(pixels, corner, across, down)}, wavelength);
        geometry.goniometer = goniometerOf(turn * rotationAxis, startDeg, rangeDeg);
        return geometry;
    }
};

/// The lines of numbers of an XPARM.XDS.
std::vector<std::vector<double>> xparmLines(InputFile& file)
{
    constexpr std::array<size_t, 11> counts{6, 4, 7, 3, 3, 3, 5, 3, 3, 3, 3};
    const QStringList texts = file.text().split('\n');
    std::vector<std::vector<double>> lines;
    for (qsizetype next = file.lineWith("XPARM"); const size_t count : counts) {
        while (next < texts.size() && texts[next].trimmed().isEmpty())
            ++next;
        if (lines.emplace_back(numbersIn(texts.value(next++))).size() < count)
            file.refuse(next, withNumbers("it should have %1 numbers; give the file as XDS wrote it", count));
    }
    return lines;
}

XdsInstrument xparmInstrument(InputFile& file)
{
    const std::vector<std::vector<double>> line = xparmLines(file);
    if (line[6][0] > 1.0)
        file.warn(0, "its segments are taken to lie in one plane, as on the whole detector");
    return {Vector3(&line[1][1]),   line[1][0],           Vector3(&line[0][3]),    line[0][1], line[0][2],
            Vector2(&line[6][1]),   Vector2(&line[6][3]), Vector2(line[7].data()), line[7][2], Vector3(line[8].data()),
            Vector3(line[9].data())};
}

} // namespace

Geometry readDialsGeometry(InputFile& file)
{
    const QJsonValue list = parsedJson(file);
    const QJsonValue experiment = list["experiment"][0];
    const QJsonValue detector = modelOf(list, experiment, "detector");
    if (!detector.isObject())
        file.refuse(0, "it has no detector; give an .expt from dials.import or later");
    if (list["detector"].toArray().size() > 1)
        file.remark(0, "of its several detectors, the first experiment's is taken");
    const Matrix3 turn = dialsToOurs(file, list, experiment);
    std::map<int, Eigen::Affine3d> parents;
    findParents(detector["hierarchy"], Eigen::Affine3d::Identity(), parents);
    Rows panels;
    for (const QJsonValue panel : detector["panels"].toArray()) {
        const Eigen::Affine3d frame =
            turn * parents.try_emplace(int(panels.size()), Eigen::Affine3d::Identity()).first->second * frameOf(panel);
        const Vector3 pixelMm = jsonVector(panel["pixel_size"]);
        panels.push_back(panelRow(jsonVector(panel["image_size"]).head<2>(), frame.translation(),
                                  frame.linear().col(0) * pixelMm.x(), frame.linear().col(1) * pixelMm.y()));
    }
    const QJsonValue beam = modelOf(list, experiment, "beam");
    Geometry geometry = geometryOfPanels(file, panels, beam["wavelength"].toDouble());
    for (const Radiation* radiation : atomicRadiations)
        geometry.probe = beam["probe"].toString() == radiation->probe ? radiation : geometry.probe;
    if (const QJsonValue first = detector["panels"][0]; first["thickness"].toDouble() > 0.0)
        geometry.sensor = {first["material"].toString() == "CdTe" ? SensorMaterial::CadmiumTelluride
                                                                  : SensorMaterial::Silicon,
                           first["thickness"].toDouble()};
    if (const QJsonValue goniometer = modelOf(list, experiment, "goniometer"); goniometer["rotation_axis"].isArray()) {
        const QJsonValue scan = modelOf(list, experiment, "scan");
        const QJsonValue angles = scan["properties"]["oscillation"]; // later versions list each frame's
        const Vector3 oscillation = jsonVector(angles.isArray() ? angles : scan["oscillation"]);
        geometry.goniometer =
            goniometerOf(turn * jsonMatrix(goniometer["setting_rotation"]) * jsonVector(goniometer["rotation_axis"]),
                         oscillation[0], angles[1].isDouble() ? oscillation[1] - oscillation[0] : oscillation[1]);
    }
    return geometry;
}

Lattices readDialsCrystals(InputFile& file)
{
    const QJsonValue list = parsedJson(file);
    std::map<int, QJsonValue> experiments; // the first of each crystal
    for (const QJsonValue experiment : list["experiment"].toArray())
        experiments.try_emplace(experiment["crystal"].toInt(-1), experiment);
    Lattices lattices;
    for (const QJsonValue crystal : list["crystal"].toArray()) {
        const QJsonValue experiment = experiments[int(lattices.size())];
        const QJsonValue goniometer = modelOf(list, experiment, "goniometer");
        Matrix3 columns;
        columns << jsonVector(crystal["real_space_a"]), jsonVector(crystal["real_space_b"]),
            jsonVector(crystal["real_space_c"]);
        lattices.emplace_back((dialsToOurs(file, list, experiment) * jsonMatrix(goniometer["setting_rotation"]) *
                               jsonMatrix(goniometer["fixed_rotation"]) * columns)
                                  .transpose());
    }
    return lattices;
}

Lattices readStreamCrystals(InputFile& file)
{
    static const QRegularExpression axes(R"((?im)^\s*astar\s*=(.*)\s+bstar\s*=(.*)\s+cstar\s*=(.*))");
    Lattices lattices;
    for (const QRegularExpressionMatch& match : axes.globalMatch(file.text())) {
        Matrix3 toQ;
        for (int i = 0; i < 3; ++i) {
            const std::vector<double> numbers = numbersIn(match.captured(i + 1));
            if (numbers.size() != 3)
                file.refuse(file.text().left(match.capturedStart(i + 1)).count('\n') + 1,
                            "give three numbers, in nm^-1");
            toQ.col(i) = Vector3(numbers.data()) / angstromPerNm;
        }
        lattices.emplace_back(toQ.inverse());
    }
    return lattices;
}

/// pyFAI's axis 1 runs down the columns, 2 along the rows, and 3 with the beam.
Geometry readPoni(InputFile& file)
{
    const auto text = [&](const QString& key) {
        return QRegularExpression("(?im)^\\s*" + key + R"(\s*:(.*))").match(file.text()).captured(1).trimmed();
    };
    const auto number = [&](const QString& key, bool needed = false) {
        const std::optional<double> value = toNumber(text(key));
        if (!value && (needed || !text(key).isEmpty()))
            file.refuse(file.lineWith(key + "\\s*:"),
                        key + " must be a number, in metres or radians; give a .poni as pyFAI wrote it");
        return value.value_or(0.0);
    };
    const QJsonValue config = QJsonDocument::fromJson(text("Detector_config").toLower().toUtf8()).object();
    Vector2 pixels(config["max_shape"][1].toDouble(), config["max_shape"][0].toDouble());
    Vector2 pixelMm =
        1e3 * Vector2(config["pixel2"].toDouble(number("PixelSize2")), config["pixel1"].toDouble(number("PixelSize1")));
    const QRegularExpressionMatch named =
        QRegularExpression(R"((?i)^(pilatus|eiger2|jungfrau)[\s_]?(?:cdte)?[\s_]?(\d+[km]))").match(text("Detector"));
    if (named.hasMatch() && pixels.isZero()) {
        const Panel preset = presetGeometry("builtin:" + named.captured(1).toLower().replace("pilatus", "pilatus3") +
                                            '-' + named.captured(2))
                                 .detector.panels.front();
        pixels = {preset.width, preset.height};
        pixelMm = pixelMm.isZero() ? Vector2::Constant(preset.fastMm.norm()).eval() : pixelMm;
    }
    if (pixels.minCoeff() < 1.0 || pixelMm.minCoeff() <= 0.0)
        file.refuse(file.lineWith("Detector"),
                    "it does not say how large the detector is; add a line such as Detector_config: "
                    R"({"pixel1": 1e-4, "pixel2": 1e-4, "max_shape": [2048, 2048]})");
    if (!config["splinefile"].toString().isEmpty() || !QStringList{"", "None"}.contains(text("SplineFile")))
        file.warn(0, "its spline of distortions is left out");
    const Matrix3 turn =
        Matrix3{{0, -1, 0}, {-1, 0, 0}, {0, 0, 1}} *
        (Eigen::AngleAxisd(number("Rot3"), Vector3::UnitZ()) * Eigen::AngleAxisd(-number("Rot2"), Vector3::UnitY()) *
         Eigen::AngleAxisd(-number("Rot1"), Vector3::UnitX()))
            .matrix();
    Vector3 corner = 1e3 * turn * Vector3(-number("Poni1", true), -number("Poni2", true), number("Distance", true));
    Vector3 fast = pixelMm.x() * turn.col(1);
    Vector3 slow = pixelMm.y() * turn.col(0);
    const int orientation = config["orientation"].toInt(3); // the corner of the first pixel; 3 is as without it
    if (orientation == 1 || orientation == 2)
        corner += pixels.y() * std::exchange(slow, -slow);
    if (orientation == 1 || orientation == 4)
        corner += pixels.x() * std::exchange(fast, -fast);
    return geometryOfPanels(file, {panelRow(pixels, corner, fast, slow)}, 1e10 * number("Wavelength"));
}

Geometry readXdsInput(InputFile& file)
{
    const QString text = QString(file.text()).remove(QRegularExpression("!.*"));
    const auto numbers = [&](const QString& key, std::vector<double> usual = {}, size_t count = 1) {
        std::vector<double> found = std::move(usual);
        for (const QRegularExpressionMatch& match :
             QRegularExpression(R"((?i)(?<!\S))" + key + R"(\s*=(.*))").globalMatch(text))
            found = numbersIn(match.captured(1));
        if (found.size() < count)
            file.refuse(file.lineWith(".*" + key + "\\s*="),
                        key + withNumbers("= must be followed by %1 number(s)", count));
        return found;
    };
    const auto vector = [&](const QString& key, const Numbers& usual) {
        return Vector3(numbers(key, usual, 3).data());
    };
    const auto pair = [&](const QString& x, const QString& y) { return Vector2(numbers(x)[0], numbers(y)[0]); };
    if (text.contains("SEGMENT="))
        file.warn(0, "its segments are taken to lie in one plane, as on the whole detector");
    return XdsInstrument{vector("INCIDENT_BEAM_DIRECTION", {0, 0, 1}),
                         numbers("X-RAY_WAVELENGTH", {0})[0],
                         vector("ROTATION_AXIS", {1, 0, 0}),
                         numbers("STARTING_ANGLE", {0})[0],
                         numbers("OSCILLATION_RANGE", {0})[0],
                         pair("NX", "NY"),
                         pair("QX", "QY"),
                         pair("ORGX", "ORGY"),
                         numbers("DETECTOR_DISTANCE")[0],
                         vector("DIRECTION_OF_DETECTOR_X-AXIS", {1, 0, 0}),
                         vector("DIRECTION_OF_DETECTOR_Y-AXIS", {0, 1, 0})}
        .geometry(file);
}

Geometry readXparmGeometry(InputFile& file)
{
    return xparmInstrument(file).geometry(file);
}

Lattices readXparmCrystal(InputFile& file)
{
    const std::vector<std::vector<double>> line = xparmLines(file);
    Matrix3 columns;
    columns << Vector3(line[3].data()), Vector3(line[4].data()), Vector3(line[5].data());
    return {(xparmInstrument(file).toOurs(file) * columns).transpose()};
}

} // namespace fringelight
