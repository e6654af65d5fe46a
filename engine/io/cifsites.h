// The atom sites of a small-molecule CIF.
#pragma once

#include "engine/io/atomrecords.h"
#include "engine/io/cif.h"

namespace fringelight {

/// `prefix` is that of its tags, "_atom_site_" or "_atom_site.". Throws InputError.
Structure readSmallMolecule(gemmi::cif::Block& block, const std::string& prefix, InputFile& file, const Locator& locate,
                            const Reading& reading);

} // namespace fringelight
