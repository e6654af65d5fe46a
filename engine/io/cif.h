// What the readers of CIF files share. gemmi's parser is slow to compile, so it is compiled once, behind this header.
#pragma once

#include "engine/structure/structure.h"

#include <gemmi/cifdoc.hpp>

namespace fringelight {

/// Throws InputError with the line. A title above the first data block is passed over.
gemmi::cif::Document parseCif(const QString& text, const QString& path);

/// "path:line" of the first of the tags that the block has; the path alone if it has none.
QString placeOfTag(const gemmi::cif::Block& block, const std::vector<std::string>& tags, const QString& path);

/// The cell, in either dialect; none if the block gives none.
std::optional<Cell> cifCell(gemmi::cif::Block& block, const QString& path);

/// From the block's own operators, else its Hall symbol, else its name or number.
Symmetry cifSymmetry(gemmi::cif::Block& block, const Cell& cell, const QString& path);

/// A cell from a file. None if it is the placeholder of a model that is no crystal; throws if it is impossible.
std::optional<Cell> checkedCell(const Cell& cell, const QString& where);

} // namespace fringelight
