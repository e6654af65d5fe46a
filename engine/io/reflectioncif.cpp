// Merged reflections as the PDB holds them, in structure-factor mmCIF.
#include "engine/base/error.h"
#include "engine/io/cif.h"
#include "engine/io/readers.h"

#include <gemmi/numb.hpp>

namespace fringelight {

namespace cif = gemmi::cif;

Reflections readReflectionCif(InputFile& file)
{

    struct Source {
        std::vector<std::string> tags;
        bool amplitudes;
    };
    const std::vector<Source> bestFirst{
        {{"intensity_meas"}, false}, {{"F_squared_meas"}, false}, {{"pdbx_I_plus", "pdbx_I_minus"}, false},
        {{"F_meas_au"}, true},       {{"F_meas"}, true},          {{"pdbx_F_plus", "pdbx_F_minus"}, true},
        {{"F_calc"}, true},          {{"F_calc_au"}, true},       {{"F_squared_calc"}, false}};
    cif::Document document = parseCif(file);
    for (cif::Block& block : document.blocks) {
        const std::string prefix = block.has_tag("_refln.index_h") ? "_refln." : "_refln_";
        const auto where = [&] { return file.at(lineOfTag(block, {prefix + "index_h"})); };
        for (const Source& source : bestFirst) {
            std::vector<std::string> tags{"index_h", "index_k", "index_l"};
            tags.insert(tags.end(), source.tags.begin(), source.tags.end());
            Reflections reflections{.friedel = true,
                                    .source = (source.amplitudes ? "amplitudes " : "intensities ") +
                                              QString::fromStdString(source.tags.front())};
            for (const cif::Table::Row row : block.find(prefix, tags)) {
                std::vector<double> values;
                for (const std::string& value : row) {
                    values.push_back(cif::as_number(value));
                    if (std::isnan(values.back()) && !cif::is_null(value))
                        throw InputError(where(), "this table holds " + quoted(QString::fromStdString(value)) +
                                                      " where a number belongs; write a number, or ? if there is none");
                }
                reflections.list.push_back({checkedIndices(Vector3(values.data()), where),
                                            meanIntensity({values.begin() + 3, values.end()}, source.amplitudes)});
            }
            if (std::ranges::none_of(reflections.list, [](const Reflection& each) { return each.intensity > 0.0; }))
                continue;
            reflections.cell = cifCell(block, file);
            reflections.symmetry = cifSymmetry(block, reflections.cell, file);
            return reflections;
        }
    }
    file.refuse(0, "holds no merged intensities or amplitudes; give a file with _refln.intensity_meas or "
                   "_refln.F_meas_au, or give atoms as crystal.structure");
}

} // namespace fringelight
