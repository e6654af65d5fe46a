// Runs the program as a user does, and reads what it wrote.
#pragma once

#include "engine/io/hdf5.h"
#include "engine/io/scenefile.h"
#include "tests/support/fixtures.h"

#include <QProcess>

namespace fringelight {

struct Outcome {
    int status = -1;
    QString output;
    QString messages;
};

inline QString programPath()
{
    return QCoreApplication::applicationDirPath() + "/fringelight";
}

inline Outcome run(const QStringList& arguments, const std::map<QString, QString>& variables = {})
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (!arguments.contains("--live"))
        environment.remove("DISPLAY");
    for (const auto& [name, value] : variables)
        environment.insert(name, value);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(programPath(), arguments);
    const bool ended = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

inline QString saveScene(const Scene& scene)
{
    return writeFile("scene.toml", sceneText(scene, scratchPath("scene.toml")).toUtf8());
}

struct StoredNumbers {
    hdf5::Shape shape;
    Image values;
    bool whole = false; ///< whether it is stored as integers
};

inline StoredNumbers readNumbers(const QString& path, const QString& name)
{
    const hdf5::Node file = hdf5::Node::open(path);
    const hdf5::Handle dataset(H5Dopen2(file.id(), name.toUtf8(), H5P_DEFAULT));
    const hdf5::Handle space(H5Dget_space(dataset));
    StoredNumbers result{hdf5::Shape(H5Sget_simple_extent_ndims(space)), Image(H5Sget_simple_extent_npoints(space)),
                         H5Tget_class(hdf5::Handle(H5Dget_type(dataset))) == H5T_INTEGER};
    H5Sget_simple_extent_dims(space, result.shape.data(), nullptr);
    hdf5::check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, result.values.data()));
    return result;
}

} // namespace fringelight
