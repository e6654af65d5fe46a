// The command line: its options and its help.
#include "app/commands/commands.h"

#include "engine/base/error.h"

#include <QCommandLineParser>
#include <QRegularExpression>

#include <iostream>

namespace fringelight {
namespace {

constexpr auto usage = R"(Diffraction patterns, live and right at every crystal size.

Usage:
  fringelight [FILE...]               open the viewer on a scene, a structure, reflections,
                                      a geometry, a measured image, or an export of its own
  fringelight render SCENE -o OUT...  write .h5, .png, .svg, .pdf, .csv, .mp4, .webm,
                                      .gif, .cbf, .cif, .toml, .geom or .expt; needs no display
  fringelight fit SCENE [-o OUT...]   find the orientation in measured.file, print it as JSON,
                                      and write the fitted scene as render would
  fringelight bench SCENE [--live]    time a frame, or with --live a drag in the window
  fringelight devices                 list the OpenCL devices
  fringelight keys                    list the scene's keys

Options:
  -o, --output FILE      a file to write; may be repeated
  --set KEY=VALUE        change a scene key, as in --set crystal.cells=[5,5,5]; may be repeated
  --device INDEX|NAME    compute on this device
  --frames A:B           render only frames A to B − 1 of a series
  --drag KEY             with --live, move this number rather than turn the sample
  --no-sharing           copy pictures to the screen, even where textures can be shared
  -h, --help             show this
  --version              show the version

Exit status: 0 done, 2 bad input, 1 anything else.)";

void require(bool condition, const QString& where, const QString& message)
{
    if (!condition)
        throw InputError(where, message + "; see fringelight --help");
}

} // namespace

Options parseOptions(const QStringList& arguments)
{
    QCommandLineParser parser;
    parser.addOptions({{{"o", "output"}, "", "FILE"},
                       {"set", "", "KEY=VALUE"},
                       {"device", "", "NAME"},
                       {"frames", "", "A:B"},
                       {"live", ""},
                       {"drag", "", "KEY"},
                       {"no-sharing", ""},
                       {{"h", "help"}, ""},
                       {"version", ""}});
    const bool parsed = parser.parse(arguments);
    require(parsed, "the command line", parser.errorText().chopped(parsed ? 0 : 1));
    if (parser.isSet("help") || parser.isSet("version"))
        return {.answer = parser.isSet("help") ? usage : "fringelight " FRINGELIGHT_VERSION};

    Options options{.files = parser.positionalArguments(),
                    .outputs = parser.values("output"),
                    .settings = parser.values("set"),
                    .device = parser.value("device"),
                    .drag = parser.value("drag"),
                    .live = parser.isSet("live"),
                    .sharing = !parser.isSet("no-sharing")};
    if (QStringList{"render", "fit", "bench", "devices", "keys"}.contains(options.files.value(0)))
        options.command = options.files.takeFirst();
    const QString& command = options.command;
    if (command == "render" || command == "fit" || command == "bench")
        require(options.files.size() == 1, command, "give one scene, as in fringelight " + command + " scene.toml");
    else if (!command.isEmpty())
        require(options.files.isEmpty(), command, "takes no file");
    require(command != "render" || !options.outputs.isEmpty(), command, "say what to write, as in -o pattern.h5");
    require(command == "render" || command == "fit" || options.outputs.isEmpty(), "--output",
            "belongs to fringelight render or fit");
    require(command == "bench" || !options.live, "--live", "belongs to fringelight bench");
    require(options.live || options.drag.isEmpty(), "--drag", "belongs to fringelight bench --live");
    if (parser.isSet("frames")) {
        const QRegularExpressionMatch range =
            QRegularExpression(R"(^(\d{1,9}):(\d{1,9})$)").match(parser.value("frames"));
        require(range.hasMatch() && command == "render", "--frames", "give fringelight render a range such as 0:100");
        options.frames = {range.captured(1).toInt(), range.captured(2).toInt()};
    }
    return options;
}

void print(const QString& text)
{
    std::cout << text.toStdString() << '\n' << std::flush;
}

void tell(const QString& text)
{
    std::cerr << text.toStdString() << '\n';
}

} // namespace fringelight
