// What the readers of CIF files share. gemmi's parser is slow to compile, so it is compiled once, behind this header.
#pragma once

#include "engine/io/readers.h"

#include <gemmi/cifdoc.hpp>

namespace fringelight {

using CifTags = std::vector<std::string>;

/// A title above the first data block is passed over, and small slips are mended and reported. Throws InputError.
gemmi::cif::Document parseCif(InputFile& file);

/// The text of a CIF with only the items that we read, each on its own line still. Single values are quoted afresh, and
/// one that is given twice alike stands once.
QString mendedCif(const QString& text);

/// That of the first of the tags that the block has; 0 if it has none.
qsizetype lineOfTag(const gemmi::cif::Block& block, const CifTags& tags);

/// The values of the first of the tags that has any.
QStringList cifValues(gemmi::cif::Block& block, const CifTags& tags);

/// The cell, in either dialect; none if the block gives none.
std::optional<Cell> cifCell(gemmi::cif::Block& block, const InputFile& file);

/// From the block's own operators, else its Hall symbol, else its name or number. What disagrees is reported.
Symmetry cifSymmetry(gemmi::cif::Block& block, const std::optional<Cell>& cell, InputFile& file);

/// The usual setting of a group that is named on that line. If others are as likely, that is reported.
Symmetry namedSymmetry(const QString& name, const Cell& cell, InputFile& file, qsizetype line);

/// A cell from a file. None if it is the placeholder of a model that is no crystal; throws if it is impossible.
std::optional<Cell> checkedCell(const Cell& cell, const QString& where);

} // namespace fringelight
