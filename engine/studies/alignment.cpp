#include "engine/studies/alignment.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <Eigen/SVD>

#include <QRegularExpression>

#include <numeric>

namespace fringelight {
namespace {

bool landsClear(const Detector& detector, const Vector3& ray)
{
    return std::ranges::any_of(detector.panels, [&](const Panel& panel) {
        const std::optional<Vector2> hit = panel.meet(ray);
        const Vector2 margin = Vector2(panel.width, panel.height) / 25.0;
        return hit && panel.contains(*hit - margin) && panel.contains(*hit + margin);
    });
}

QStringList matchesIn(QString text, const QString& pattern)
{
    QStringList found;
    for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(text.replace(u'−', '-')))
        found << match.captured();
    return found;
}

} // namespace

Rotation turnToZone(const Setup& setup, const Vector3& uvw)
{
    const Vector3 zone = setup.latticeInLab().transpose() * uvw;
    Vector3 row = Vector3::Constant(1e30);
    for (int axis = 2; axis >= 0; --axis) {
        const Miller hkl = Vector3::Unit(axis).cross(uvw).cast<int>();
        if (hkl.isZero())
            continue;
        const Vector3 q =
            setup.latticeInLab().inverse() * (hkl / std::gcd(std::gcd(hkl[0], hkl[1]), hkl[2])).cast<double>();
        if (q.norm() < row.norm() * (1.0 + 1e-9))
            row = q;
    }
    Matrix3 axes;
    axes << row.normalized(), zone.cross(row).normalized(), zone.normalized();
    return Rotation(axes.transpose());
}

Eigen::AngleAxisd turnToBragg(const Setup& setup, const Miller& hkl)
{
    const Vector3 q = setup.latticeInLab().inverse() * hkl.cast<double>();
    const double sinTheta = q.norm() / (2.0 * setup.spectrum.meanK());
    if (hkl.isZero())
        throw InputError("0 0 0", "is the direct beam, which is always there; choose another reflection");
    if (sinTheta > 1.0)
        throw InputError(
            indicesText(hkl),
            QStringLiteral(
                "its planes are %1 Å apart, which is less than half a wavelength; raise the energy above %2 eV")
                .arg(1.0 / q.norm(), 0, 'g', 3)
                .arg(std::ceil(setup.radiation().energyEvOf(q.norm() / 2.0))));
    const Vector3 across = Vector3::UnitZ().cross(q);
    return {pi / 2.0 + std::asin(sinTheta) - std::atan2(across.norm(), q.z()),
            across.norm() > 1e-9 * q.norm() ? across.normalized() : Vector3::UnitY()};
}

Alignment alignReflection(const Setup& setup, const Miller& hkl)
{
    const Rotation turn(turnToBragg(setup, hkl));
    const Vector3 ray =
        turn * (setup.latticeInLab().inverse() * hkl.cast<double>()) + setup.spectrum.meanK() * Vector3::UnitZ();
    for (int step = 0; step <= 360; ++step) {
        const Rotation spin(Eigen::AngleAxisd((step % 2 == 0 ? step : -step) * degree / 2.0, Vector3::UnitZ()));
        if (landsClear(*setup.detector, spin * ray))
            return {spin * turn, true};
    }
    return {turn, false};
}

QString indicesText(const Miller& hkl)
{
    return QStringLiteral("%1 %2 %3").arg(hkl[0]).arg(hkl[1]).arg(hkl[2]).replace('-', u'−');
}

Miller parseIndices(const QString& text)
{
    QStringList parts = matchesIn(text, R"(-?[\d.]+)");
    if (!text.trimmed().contains(QRegularExpression(R"(\d[\s,;]+[-−\d])")))
        parts = matchesIn(text, R"(-?[\d.])");
    const auto isIndex = [](const QString& part) {
        return part.contains(QRegularExpression(R"(^-?(\d{1,4}|10000)$)"));
    };
    if (parts.size() != 3 || !std::ranges::all_of(parts, isIndex))
        throw InputError(quoted(text), "give three whole numbers up to 10000, such as 1 -1 0");
    const Miller indices(parts[0].toInt(), parts[1].toInt(), parts[2].toInt());
    if (indices.isZero())
        throw InputError(quoted(text), "three zeros are no direction; give indices such as 1 -1 0");
    return indices;
}

QString matrixText(const Rotation& rotation)
{
    const Matrix3 matrix = rotation.matrix();
    QString text;
    for (int i = 0; i < 9; ++i)
        text += QString::number(matrix(i / 3, i % 3), 'f', 12) + (i % 3 == 2 ? '\n' : '\t');
    return text;
}

Rotation parseRotation(const QString& text)
{
    std::vector<double> numbers;
    for (const QString& part : matchesIn(text.left(10'000), R"((?<![\w.])[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)"))
        numbers.push_back(toNumber(part).value_or(NAN));
    if (numbers.size() == 4 && std::isnormal(Eigen::Vector4d(numbers.data()).norm()))
        return Rotation(numbers[0], numbers[1], numbers[2], numbers[3]).normalized();
    if (numbers.size() != 9)
        throw InputError("the pasted orientation",
                         QStringLiteral("has %1 number(s); give the nine of a rotation matrix, row by row, or the four "
                                        "of a quaternion, with a point for decimals")
                             .arg(numbers.size()));
    const Matrix3 matrix = Matrix3(numbers.data()).transpose();
    if (!matrix.allFinite() || !matrix.isUnitary(0.02))
        throw InputError("the pasted matrix",
                         "is no rotation, since its rows are not perpendicular unit vectors; give U, not UB");
    if (matrix.determinant() < 0.0)
        throw InputError("the pasted matrix", "is a mirror image; change the sign of one row");
    const Eigen::JacobiSVD<Matrix3> parts(matrix, Eigen::ComputeFullU | Eigen::ComputeFullV);
    return Rotation(parts.matrixU() * parts.matrixV().transpose()); // the nearest true rotation
}

} // namespace fringelight
