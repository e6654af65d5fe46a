#include "engine/compute/devices.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <QStringList>

#include <tuple>

namespace fringelight {
namespace {

std::tuple<bool, bool, cl_uint> merit(const cl::Device& device)
{
    cl_bool sharesHostMemory = CL_FALSE;
    clGetDeviceInfo(device(), CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof sharesHostMemory, &sharesHostMemory, nullptr);
    return {(device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0, sharesHostMemory == CL_FALSE,
            device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() * device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>()};
}

void selfTest(Compute& compute)
{
    constexpr size_t count = 64;
    DeviceMemory memory;
    compute.launch(compute.kernel({.files = {"compute/selftest.cl"}}, "selfTest"), 0, count / compute.width(),
                   memory.reserve<float>(compute, count));
    const std::vector<float> values = compute.read<float>(memory.buffer(), count);
    compute.takeElapsedMs();
    for (size_t i = 0; i < count; ++i)
        if (!(std::abs(values[i] - std::abs(std::sin(pi * 0.37 * double(i)))) < 1e-4))
            throw Error(compute.name() +
                        " gives wrong results in the self-test; update its driver, or choose another device");
}

std::vector<cl::Device> candidates(const QString& choice)
{
    const std::vector<cl::Device> devices = allDevices();
    bool isIndex = false;
    const size_t index = choice.toUInt(&isIndex);
    if (isIndex && index < devices.size())
        return {devices[index]};
    std::vector<cl::Device> named;
    QStringList listing;
    for (const cl::Device& device : devices) {
        listing << QString::number(listing.size()) + " (" + deviceName(device) + ')';
        const bool isKind = choice.compare(std::get<0>(merit(device)) ? "gpu" : "cpu", Qt::CaseInsensitive) == 0;
        if ((!isIndex || choice.size() > 2) && (isKind || deviceName(device).contains(choice, Qt::CaseInsensitive)))
            named.push_back(device);
    }
    if (named.empty())
        throw InputError("--device", "there is no device " + quoted(choice) + "; choose from " + listing.join(", "));
    return named;
}

} // namespace

std::vector<cl::Device> allDevices()
{
    cl_uint platformCount = 0;
    clGetPlatformIDs(0, nullptr, &platformCount); // having none is an error to the loader, but not to us
    std::vector<cl::Platform> platforms;
    if (platformCount > 0)
        cl::Platform::get(&platforms);
    std::vector<cl::Device> devices;
    for (const cl::Platform& platform : platforms) {
        cl_uint count = 0;
        if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
            continue;
        std::vector<cl::Device> found;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
        devices.insert(devices.end(), found.begin(), found.end());
    }
    if (devices.empty())
        throw Error("there is no OpenCL device; install pocl-opencl-icd to compute on the CPU, or your GPU's driver: "
                    "nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd");
    std::ranges::stable_sort(devices, std::greater(), merit);
    return devices;
}

QString deviceName(const cl::Device& device)
{
    static const QString pocl = "pthread-"; // PoCL puts its driver and the instruction set before the CPU's name
    const QString name = QString::fromUtf8(device.getInfo<CL_DEVICE_NAME>().c_str()).simplified();
    return name.startsWith(pocl) ? name.section(' ', 0, 0).section('-', -1) + ' ' + name.section(' ', 1) + " (PoCL)"
                                 : name;
}

cl::Context plainContext(const cl::Device& device)
{
    return {device};
}

std::unique_ptr<Compute> openDevice(const QString& choice, const ContextMaker& makeContext)
{
    QStringList failures;
    for (const cl::Device& device : candidates(choice)) {
        try {
            auto compute = std::make_unique<Compute>(device, makeContext(device));
            selfTest(*compute);
            return compute;
        } catch (const std::exception& error) {
            failures << describe(error);
        }
    }
    throw Error(failures.join('\n'));
}

} // namespace fringelight
