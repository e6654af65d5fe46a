#include "engine/structure/structurefile.h"

#include "engine/scene/files.h"
#include "engine/scene/scenefile.h"
#include "engine/structure/formats.h"

namespace fringelight {

Structure readStructure(const QString& path)
{
    if (isBuiltin(path))
        return builtinStructure(path);
    const QByteArray bytes = readBytes(path);
    switch (const Format format = formatOf(bytes)) {
    case Format::Pdb:
        return readPdb(toText(bytes), path);
    case Format::Cif:
        return readCif(toText(bytes), path);
    case Format::CrystfelCell:
        return readCrystfelCell(toText(bytes), path);
    default:
        throw InputError(path, holdsReflections(format)
                                   ? "holds reflections, not atoms; give it as crystal.reflections"
                                   : "holds no atoms and no cell; give a PDB, mmCIF, CIF or CrystFEL .cell file");
    }
}

} // namespace fringelight
